' Hundreds of characters idle, stroll near home, and run from the ball that you steer.

STATE Ball
  SHAPE SPHERE 0.7 AT 0, 0.7, 0
  Roll:
    UPDATE SLIDE X + 6 * DT * (HELD right - HELD left), 0, Z + 6 * DT * (HELD down - HELD up)
ENDSTATE

STATE Walker
  MODEL "figure"
  COUNT 300
  VAR home_x, home_z
  GAIT "Idle", "Walk", "Run"

  WHEN DISTANCE(Ball) < 4 AND NOT IN(Arrive) GOTO Flee

  Arrive:
    home_x = RND(-16, 16) : home_z = RND(-12, 12)
    PLACE home_x, 0, home_z
    WHEN AFTER 0 GOTO Rest

  Rest:
    WHEN AFTER RND(0.1, 4) GOTO Stroll

  Stroll:
    MOVE TO home_x + RND(-3, 3), 0, home_z + RND(-3, 3) SPEED 1.4 TURN 6
    WHEN DONE GOTO Rest

  Flee:
    MOVE AWAY FROM Ball SPEED 4 WITHIN 6 TURN 14
    WHEN DONE GOTO Rest
ENDSTATE

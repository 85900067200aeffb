' One of thousands. They idle, stroll near home, and run from the ball.

STATE Walker
  MODEL "figure"
  VAR home_x, home_z
  VAR ball_x, ball_z, dist = 100  ' the game writes these for everyone at once
  GAIT "Idle", "Walk", "Run"

  WHEN dist < 4 GOTO Flee

  Rest:
    WHEN AFTER RND(0.1, 4) GOTO Stroll

  Stroll:
    MOVE TO home_x + RND(-3, 3), 0, home_z + RND(-3, 3) SPEED 1.4 TURN 6
    WHEN DONE GOTO Rest

  Flee:
    MOVE TO X + 4 * (X - ball_x) / (dist + 0.1), 0, Z + 4 * (Z - ball_z) / (dist + 0.1) SPEED 4 TURN 14
    WHEN DONE GOTO Rest
ENDSTATE

' The game of yard.recording, which version 1 made. It meets no fault that has since been corrected.
STATE Fighter
  MODEL "figure"
  VAR pace, glow, steps AS INTEGER, foe AS INTEGER
  SHAPE SPHERE 0.6
  WHEN EVENT hit GOTO Hurt FORCE
  WHEN MARKER "footstep" DO steps += 1
  WHEN PRESSED dash GOTO Dash BUFFER 0.3

  Roam:
    pace = 1 + SELF MOD 4
    GAIT "Idle", "Walk", "Run" BY pace MATCH 1.4, 4
    MOVE TO RND(-2, 2), 0, RND(-2, 2) SPEED pace TURN 6
    THEN TWEEN Y BY 0.3 OVER 0.1 YOYO REPEAT 1
    WHEN COLLIDE Fighter DO foe = OTHER GOTO Chase
    WHEN DONE GOTO Roam REENTER
  Chase:
    GAIT "Idle", "Walk", "Run" BY 3.5
    MOVE TOWARD foe SPEED 3.5 WITHIN 0.7 FACING LEVEL
    WHEN DONE GOTO Attack
  Attack:
    PLAY "Punch" RATE 1.5
    LOCK swing UNTIL MARKER "recover"
    WHEN MARKER "hit" AND DISTANCE(foe) < 1.2 DO SEND hit TO foe
    WHEN DONE GOTO Roam
  Hurt:
    PLAY "Hit" FADE 0.05
    TWEEN glow TO 1 OVER 0.1 EASE OUT BOUNCE YOYO
    WHEN DONE GOTO Roam
  Dash:
    PLAY "Run" LOOP
    MOVE ALONG (2, 0, 2), (-2, 0, 2), (0, 0, -2) SPEED 6 FACING FOREVER
    WHEN RELEASED dash GOTO Roam
ENDSTATE

' Either player of the rollback example. Nothing here knows about the network.

STATE Fighter
  MODEL "figure"
  VAR foe AS TARGET, score AS INTEGER, vx
  VAR ahead = 1  ' which way it faces along X
  GAIT "Idle", "Walk" BY vx

  WHEN EVENT hit GOTO Reel FORCE REENTER

  Ready:
    UPDATE
      vx = 1.4 * (HELD right - HELD left)
      IF vx * ahead > 0 AND DISTANCE(foe) < 1 THEN vx = 0
      SLIDE CLAMP(X + vx * DT, -1.8, 1.8), 0, 0
    END UPDATE
    EXIT vx = 0
    WHEN PRESSED punch GOTO Punch

  Punch:
    PLAY "Punch" RATE 1.3
    WHEN MARKER "hit" AND DISTANCE(foe) < 1.25 DO score += 1 : SEND hit TO foe
    WHEN DONE GOTO Ready

  Reel:
    PLAY "Hit"
    TWEEN X TO CLAMP(X - ahead * RND(0.3, 0.7), -1.8, 1.8) OVER 0.3 EASE OUT
    WHEN DONE GOTO Ready
ENDSTATE

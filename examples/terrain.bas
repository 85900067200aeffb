' A walker follows a firefly over rough ground, watches it, and reaches for it when it hovers.
' terrain.c gives GROUND, and sets `planted` and `watching` from the keys.

STATE Walker
  MODEL "figure"
  POSITION -6.5, 0, 0 FACING 1.57
  VAR planted = 1, watching = 1, touches = 0
  PLANT FEET WEIGHT planted
  LOOK AT Firefly WEIGHT watching
  UPDATE SLIDE X, Y + (GROUND(X, Z) - Y) * 0.2, Z      ' the body eases over a step; the feet do not wait

  Follow:
    GAIT "Idle", "Walk" MATCH 1.4
    MOVE TOWARD Firefly SPEED 1.1 WITHIN 0.45 LEVEL TURN 5
    WHEN DONE GOTO Reach
  Reach:
    GAIT "Idle", "Walk"
    TURN TOWARD Firefly SPEED 3 FOREVER
    REACH "RightHand" TO Firefly OFFSET 0, -0.1, 0 FADE 0.6
    WHEN ABS(Firefly.X - X) + ABS(Firefly.Z - Z) > 0.9 GOTO Follow
    WHEN AFTER 1.3 DO touches += 1 : SEND startle TO Firefly
ENDSTATE

STATE Firefly
  POSITION -5, 1.5, 0
  VAR way = 1, clock = 0, dx = 0, dz = 0
  UPDATE
    clock += DT
    IF X * way > 6 THEN way = -way
    SLIDE X + dx * DT, Y + (GROUND(X, Z) + 1.4 + 0.12 * SIN(3 * clock) - Y) * 0.1, Z + dz * DT
  END UPDATE
  WHEN HELD(steer) AND NOT IN(Steered) GOTO Steered

  Fly:
    UPDATE dx = 1.5 * way : dz = 1.6 * COS(2 * clock) - Z
    WHEN AFTER 2.1 GOTO Hover
  Hover:
    UPDATE dx = 0.1 * COS(2 * clock) : dz = 0.15 * SIN(1.5 * clock)
    WHEN EVENT startle GOTO Fly
  Steered:                                             ' the arrows set dx and dz
    WHEN NOT HELD(steer) GOTO Hover
ENDSTATE

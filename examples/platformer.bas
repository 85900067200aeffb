' Edit this while the platformer runs, and save it: the game carries on with the new rules.
' Try a JUMP of 14, or a GRAVITY of 10.

STATE Hero
  CONST GRAVITY = 26, JUMP = 10.5, SPEED = 4
  MODEL "figure"
  POSITION -6, 0, 0 FACING PI / 2
  SHAPE BOX 0.5, 1.7, 0.5 AT 0, 0.85, 0
  VAR vx, vy, flash, coins AS INTEGER
  VAR ground  ' the height of what is underfoot, which the game sets
  GAIT "Idle", "Walk", "Run" BY vx

  UPDATE
    IF NOT IN(Hurt) THEN
      vx = SPEED * (HELD right - HELD left)
      IF vx <> 0 THEN FACE SGN(vx) * PI / 2
    END IF
    vy -= GRAVITY * DT
    SLIDE CLAMP(X + vx * DT, -7, 7), MAX(Y + vy * DT, ground), 0
    IF Y <= ground THEN vy = 0
  END UPDATE

  WHEN COLLIDE Hazard DO vx = -3 * SGN(YAW) GOTO Hurt
  WHEN COLLIDE Coin DO coins += 1 : SEND taken TO OTHER

  Idle:
    WHEN PRESSED jump GOTO Jump
    WHEN vx <> 0 GOTO Walk

  Walk:
    WHEN PRESSED jump GOTO Jump
    WHEN Y > ground GOTO Fall
    WHEN vx = 0 GOTO Idle

  Jump:
    vy = JUMP
    PLAY "Jump" HOLD FADE 0.05
    WHEN RELEASED jump DO vy = MIN(vy, JUMP / 2)  ' a tap is a short hop
    WHEN vy <= 0 GOTO Fall

  Fall:
    PLAY "Fall" LOOP
    WHEN Y <= ground GOTO Idle

  Hurt:
    vy = 6
    PLAY "Hit"
    TWEEN flash TO 1 OVER 0.1 YOYO FOREVER
    EXIT flash = 0
    WHEN AFTER 0.6 GOTO Fall
ENDSTATE

STATE Spikes
  TAG Hazard
  POSITION -2.5, 0, 0
  SHAPE BOX 1, 0.6, 1 PASSIVE
  Waiting:
ENDSTATE

STATE Mine
  TAG Hazard
  POSITION 2, 0.4, 0
  SHAPE SPHERE 0.35 PASSIVE
  Sweeping:
    TWEEN X TO 6 OVER 1.8 EASE SINE YOYO FOREVER
ENDSTATE

STATE Coin
  SHAPE SPHERE 0.25 PASSIVE
  VAR size = 1

  Floating:
    TWEEN size TO 1.25 OVER 0.5 EASE SINE YOYO FOREVER
    WHEN EVENT taken GOTO Taken

  Taken:
    TWEEN Y BY 1.5 OVER 0.4 EASE OUT
    TWEEN size TO 0 OVER 0.4 EASE IN BACK
    WHEN DONE DO REMOVE
ENDSTATE

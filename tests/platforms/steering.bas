' Every way to steer a clip or change a pose, over and over, with a goal that keeps moving.
STATE Dancer
  COUNT 3
  MODEL "figure"
  CLIPS "figure-fight"
  CLIP "Backhand" = "Slash1" TO 0.5 MIRROR
  ROOT MOTION FROM "Root"
  LAYER upper FROM "Spine" KEYED MARKERS FROM WEIGHT 0.3
  BLEND "Idle" IN "Pace" AT 0 OWN PACE
  BLEND "Walk" IN "Pace" AT 1 PHASE 0.3
  BLEND "Run" IN "Pace" AT 2
  GAITS INERTIAL
  VAR laps, hits, height
  PLACE SELF, 0, -SELF
  PLANT FEET
  LOOK AT Moth CHAIN 4 LIMIT 1.2, 0.6
  UPDATE height = JOINTY("RightHand") + PHASE
  WHEN MARKER "hit" ON upper DO hits += 1

  Walk:
    GAIT "Idle", "Walk", "Run" BY 4 * TIME
    REACH "RightHand" TO Moth POLE -1, 0, 0 SOFTNESS 0.05 WEIGHT MIN(TIME, 1)
    WHEN AFTER RND(0.8, 1.2) GOTO Swing INERTIAL
  Swing:
    PLAY "Slash3" HOLD RATE 2 * SIN(5 * TIME) + 0.5 EACH TICK FADE OUT 0.4
    REACH "LeftFoot" TO X + 0.3, 0.4, Z + 0.2
    LOOK AT 0, 3, 0 FADE 0.1
    WHEN AFTER 0.7 DO SEEK 0.2
    WHEN AFTER 1.1 GOTO Sway FADE 0.3
  Sway:
    PLAY "Pace" BY 2 * TIME INERTIAL
    PLAY "Backhand" ON upper FROM 0.1 TO 0.4 YOYO LOOP
    WHEN AFTER 1 GOTO Lunge FADE 0.2 INERTIAL
  Lunge:
    PLAY "Lunge_RM" WHOLE TRAVEL
    MOVE BY ROOT MOTION TO Moth WITHIN 0.5 BY MARKER "hit"
    WHEN DONE GOTO Back
  Back:
    PLAY "Roll_RM" RATE -1.5 INERTIAL
    MOVE BY ROOT MOTION
    WHEN DONE DO laps += 1 GOTO Walk
ENDSTATE

STATE Moth
  Fly: UPDATE SLIDE 2 * SIN(TIME), 1.3 + 0.4 * SIN(3 * TIME), 2 * COS(1.3 * TIME)
ENDSTATE

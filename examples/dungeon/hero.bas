' The player: three cuts in a row, a roll that nothing can hit, and a lunge that finds its mark.

INCLUDE "fighter.bas"

STATE Hero EXTENDS Fighter
  POSITION 0, 0, 2 FACING PI
  CONST most = 100, RUN = 4.6, ROLL_COST = 30, LUNGE_COST = 45
  VAR stamina = 100, east, south, heading = PI, pace

  ALWAYS stamina >= 0 AND hp <= most

  HITBOX sword CAPSULE 0.25 ON "RightHand" FROM 0, 0, 0 TO 0, 0, 0.95 DURING swing AGAINST Enemy, Missile

  ' Steps toward an enemy that is close, so that the player need not aim.
  SUB cut(clip, damage, push)
    power = damage : shove = push
    PLAY clip RATE 1.25 FADE 0.06
    LOCK commit UNTIL MARKER "recover"
    IF DISTANCE(foe) < 2.8 THEN
      TURN TOWARD foe SPEED 25
      MOVE TOWARD foe SPEED 6 WITHIN 0.75 + foe.girth
    ELSEIF east OR south THEN
      TURN TO heading SPEED 25
    END IF
  END SUB

  UPDATE
    east = HELD right - HELD left : south = HELD down - HELD up
    IF east OR south THEN heading = ATAN2(east, south)
    stamina = MIN(stamina + 32 * DT, 100)
    foe = NEAREST(Enemy, 7)
    IF NOT IN(Roll) THEN keep_clear_of(foe)
  END UPDATE

  ' A roll breaks off a cut at once. Any other press waits a moment for the way to open.
  WHEN PRESSED roll AND stamina >= ROLL_COST AND IN(Combo) GOTO Roll FORCE
  WHEN PRESSED roll AND stamina >= ROLL_COST GOTO Roll REENTER BUFFER 0.4 WHILE stamina >= ROLL_COST
  WHEN PRESSED lunge AND stamina >= LUNGE_COST GOTO Lunge BUFFER 0.4 WHILE stamina >= LUNGE_COST
  WHEN PRESSED attack AND NOT IN(Combo) GOTO Combo BUFFER 0.3
  WHEN EVENT heal(amount) DO hp = MIN(hp + amount, most)
  WHEN EVENT king_falls GOTO Won FORCE

  Move:
    heading = YAW : pace = 0
    GAIT "Guard", "Walk", "Run" BY pace MATCH 1.4, 4
    TURN TO heading SPEED 16 FOREVER
    UPDATE
      pace = CLAMP(pace + 40 * DT * (2 * (east OR south) - 1), 0, RUN)
      SLIDE X + pace * DT * SIN(heading), 0, Z + pace * DT * COS(heading)
    END UPDATE

  Combo:
    WHEN PHASE > 0.75 GOTO Move
    STATE Cuts
      First:
        cut("Slash1", 10, 0.4)
        WHEN PRESSED attack GOTO Second BUFFER 0.4
      Second:
        cut("Slash2", 10, 0.4)
        WHEN PRESSED attack GOTO Third BUFFER 0.4
      Third:
        cut("Slash3", 22, 1.8)
        WHEN PRESSED attack GOTO First BUFFER 0.2
    ENDSTATE

  Roll:
    stamina -= ROLL_COST
    IF east OR south THEN TURN TO heading SPEED 40
    PLAY "Roll_RM" RATE 1.3 FADE 0.05 WHOLE TRAVEL
    MOVE BY ROOT MOTION
    HURTBOX OFF
    PLANT FEET WEIGHT 0 FADE 0.1
    LOOK AT foe WEIGHT 0 FADE 0.1
    LOCK commit UNTIL MARKER "recover"
    WHEN PHASE > 0.82 GOTO Move INERTIAL

  Lunge:
    stamina -= LUNGE_COST : power = 18 : shove = 1.4
    PLAY "Lunge_RM" RATE 1.2 FADE 0.06
    IF foe THEN MOVE BY ROOT MOTION TO foe WITHIN 1.3 BY MARKER "hit" ELSE MOVE BY ROOT MOTION
    LOCK commit UNTIL MARKER "recover"
    WHEN PHASE > 0.8 GOTO Move

  Reel(attacker, push):
    PLAY "Stagger" RATE 1.7 FADE 0.05
    KNOCKBACK FROM attacker BY push
    HURTBOX OFF
    LOCK stunned FOR 0.3
    WHEN PHASE > 0.85 GOTO Move

  Dead(attacker, push): FINAL
    PLAY "Death" HOLD
    KNOCKBACK FROM attacker BY push
    UPDATE keep_inside
    HURTBOX OFF
    foe = 0
    WHEN PRESSED restart AND TIME > 0.5 GOTO Revive

  Won: FINAL
    PLAY "Roar" : THEN PLAY "Idle" LOOP
    HURTBOX OFF
    WHEN PRESSED restart GOTO Revive

  Revive:
    hp = most : stamina = 100
    SEND restart TO ALL
    PLAY "GetUp" RATE 1.4
    HURTBOX OFF
    LOCK rising UNTIL MARKER "recover"
    WHEN DONE GOTO Move
ENDSTATE

' What the hero and his enemies have in common. A blow is the event hit(damage, shove).

STATE Fighter ABSTRACT
  MODEL "figure"
  CLIPS "figure-fight"
  ROOT MOTION FROM "Root"

  CONST most = 30, girth = 0.35
  VAR hp = most, foe AS TARGET
  VAR power, shove                      ' of the blow that is under way
  VAR flash                             ' 1 when hurt, and then fading; it is only drawn

  HURTBOX body CAPSULE girth FROM "Hips" TO "Head"
  PLANT FEET
  LOOK AT foe

  SUB hurt(damage)
    hp = MAX(hp - damage, 0)
    flash = 1
    TWEEN flash TO 0 OVER 0.2 DETACHED
    hit_stop(damage)
  END SUB

  ' Both sides of a blow stand still for a moment, and for longer after a heavy one.
  SUB hit_stop(damage)
    FREEZE 0.04 + damage / 300
  END SUB

  SUB keep_clear_of(body AS TARGET)
    IF body AND DISTANCE(body) < girth + body.girth THEN
      SLIDE X - 4 * DT * SIN(YAW + ANGLE(body)), 0, Z - 4 * DT * COS(YAW + ANGLE(body))
    END IF
  END SUB

  SUB keep_inside
    IF DISTANCE(0, 0, 0) > ROOM THEN SLIDE ROOM * SIN(ATAN2(X, Z)), 0, ROOM * COS(ATAN2(X, Z))
  END SUB

  UPDATE keep_inside

  WHEN STRIKE DO SEND hit(power, shove) TO OTHER : hit_stop(power)
  WHEN EVENT hit(damage, push) AND damage >= hp DO hurt(damage) GOTO Dead(OTHER, push) FORCE
  WHEN EVENT hit(damage, push) DO hurt(damage) GOTO Reel(OTHER, push) FORCE REENTER
ENDSTATE

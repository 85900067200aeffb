' The boss waits for nobody's turn. At half his health he calls for help, speeds up and throws fire.

INCLUDE "enemies.bas"

STATE King EXTENDS Enemy
  CONST most = 480, girth = 0.65, poise = 100
  CONST blast = 2, blast_ahead = 1.6
  VAR furious AS INTEGER, haste = 1

  SUB fire(bearing)
    SPAWN Fireball AT X + SIN(YAW + bearing), 1.1, Z + COS(YAW + bearing) FACING YAW + bearing
  END SUB

  WHEN hp <= most / 2 AND NOT furious GOTO Enrage

  Wake:
    PLAY "GetUp" FADE 0 RATE 0.8 : THEN PLAY "Roar" RATE 1.2
    HURTBOX OFF
    WHEN DONE GOTO Circle

  Circle:
    warning = 0
    GAIT "Guard", "Walk", "Run" MATCH 2, 6
    MOVE TOWARD foe SPEED 2 * haste WITHIN 2 TURN 5 FOREVER
    WHEN foe.hp = 0 GOTO Gloat
    WHEN AFTER 0.9 / haste ^ 2 DO CHOOSE Sweep WEIGHT 3, Slam WEIGHT 2, Charge WEIGHT 2, Volley WEIGHT 3 : GOTO Circle REENTER

  Sweep:
    ENTER GUARD near ONLY IF DISTANCE(foe) < 2.8
    power = 14 : shove = 1.6
    HITBOX blade CAPSULE 0.4 ON "RightHand" FROM 0, 0, 0 TO 0, 0, 1.6 DURING swing AGAINST Hero
    wind_up("Slash1", 0.14, 0.65 / haste)
    WHEN MARKER "hit" DO warning = 0
    WHEN DONE GOTO Circle

  Slam:
    ENTER GUARD near ONLY IF DISTANCE(foe) < 3.5
    COOLDOWN 4
    power = 22 : shove = 2.6
    HITBOX quake SPHERE blast AT 0, 0.8, blast_ahead DURING swing AGAINST Hero
    wind_up("Slam", 0.66, 1 / haste)
    WHEN MARKER "hit" DO warning = 0
    WHEN DONE GOTO Circle

  Charge:
    ENTER GUARD far ONLY IF DISTANCE(foe) > 3
    COOLDOWN 3
    power = 14 : shove = 2
    HITBOX blade CAPSULE 0.4 ON "RightHand" FROM 0, 0, 0 TO 0, 0, 1.6 DURING swing AGAINST Hero
    wind_up("Lunge_RM", 0.16, 0.75 / haste)
    MOVE BY ROOT MOTION TO foe WITHIN 1.8 BY MARKER "hit"
    WHEN MARKER "hit" DO warning = 0
    WHEN DONE GOTO Circle

  Volley:
    ENTER GUARD second_phase ONLY IF furious
    COOLDOWN 5
    wind_up("Throw", 0.28, 0.7)
    WHEN MARKER "release" DO warning = 0 : fire(-0.7) : fire(-0.35) : fire(0) : fire(0.35) : fire(0.7)
    WHEN DONE GOTO Circle

  Enrage:
    furious = TRUE : haste = 1.35 : warning = 0 : power = 0 : shove = 3
    PRINT "The King is furious"
    PLAY "Roar" RATE 0.8
    HURTBOX OFF
    WHEN MARKER "roar" DO
      SEND hit(0, 3) TO ALL Hero WITHIN 4
      raise(Goblin, 1.6) : raise(Goblin, -1.6) : raise(Archer, 3.1)
      SPAWN Potion AT 0, 0, 3
    END WHEN
    WHEN DONE GOTO Circle

  Dead(attacker, push): FINAL
    warning = 0
    RETAG Corpse
    SEND king_falls TO ALL
    PLAY "Death" HOLD RATE 0.5
    HURTBOX OFF
    CANCEL LOOK
    WHEN EVENT restart DO REMOVE
ENDSTATE

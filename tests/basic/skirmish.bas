SHARED attacker AS TARGET                 ' one value for the whole stage

STATE Fighter ABSTRACT
  MODEL "figure"
  VAR hp = 30, power = 10, foe AS TARGET
  WINDOW swing IN "Punch" FROM 0.15 TO 0.35
  HURTBOX body CAPSULE 0.25 FROM "Hips" TO "Head"
  HITBOX fist SPHERE 0.15 ON "RightHand" DURING swing
  WHEN STRIKE fist DO SEND hit(power) TO OTHER : FREEZE 0.08
  WHEN EVENT hit(amount) AND amount >= hp GOTO Dead FORCE
  WHEN EVENT hit(amount) GOTO Reel(amount) FORCE REENTER
  Ready:
  Attack: PLAY "Punch"
    WHEN DONE GOTO Ready
  Reel(damage): hp -= damage : PLAY "Hit"
    WHEN DONE GOTO Ready
  Dead: FINAL
    PLAY "Death" HOLD
ENDSTATE

STATE Hero EXTENDS Fighter
  VAR hp = 100
  WHEN PRESSED punch GOTO Attack BUFFER 0.3
ENDSTATE

STATE Goblin EXTENDS Fighter
  COUNT 3                                 ' how many `stance run` starts with; 0 for one that is only spawned
  PLACE 4 * SIN(SELF), 0, 4 * COS(SELF)
  Ready:
    foe = NEAREST(Hero, 10)
    WHEN foe AND foe.hp > 0 AND NOT attacker DO attacker = SELF GOTO Close
  Close:
    MOVE TOWARD foe SPEED 3 WITHIN 0.9 FACING
    EXIT attacker = 0
    WHEN DONE DO CHOOSE Attack WEIGHT 3, Throw WEIGHT 1
  Throw:
    COOLDOWN 4
    SPAWN Stone AT X, 1.4, Z WITH goal = foe
    WHEN AFTER 0.5 GOTO Ready
ENDSTATE

STATE Stone
  COUNT 0
  VAR goal AS TARGET
  Fly: MOVE TOWARD goal SPEED 12
    WHEN DONE DO SEND hit(4) TO goal : REMOVE
ENDSTATE

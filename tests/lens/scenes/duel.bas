INCLUDE "fighter.bas"
SHARED attacker AS TARGET

STATE Hero EXTENDS Fighter
  SHAPE SPHERE 0.5
  Ready:
    WHEN EVERY 30 + hp OVERALL DO hp += 1
ENDSTATE

STATE Goblin EXTENDS Fighter
  SHAPE SPHERE 0.5
  POSITION 3, 0, 2
  Ready:
    foe = NEAREST(Hero, 10)
    WHEN foe AND foe.hp > 0 AND NOT attacker DO attacker = SELF GOTO Close
    WHEN attacker GOTO Attack
  Close:
    MOVE TOWARD foe SPEED 3 WITHIN 0.7 FACING
    WHEN DONE GOTO Attack
ENDSTATE

STATE Wall
  SHAPE BOX 4, 2, 0.4
  POSITION 1, 0, -2
  Standing:
ENDSTATE

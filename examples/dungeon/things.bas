' What flies, what heals, and the posts round the floor.

STATE Missile ABSTRACT
  COUNT 0
  TAG Missile
  CONST speed = 11, damage = 8, radius = 0.1
  SHAPE SPHERE radius PASSIVE           ' on which the hero's sword can strike it
  HITBOX tip SPHERE radius AGAINST Hero
  Fly:
    MOVE TO X + 20 * SIN(YAW), Y, Z + 20 * COS(YAW) SPEED speed
    WHEN STRIKE DO SEND hit(damage, 0.6) TO OTHER : REMOVE
    WHEN EVENT hit OR EVENT restart DO REMOVE
    WHEN DISTANCE(0, Y, 0) > ROOM + 1.5 DO REMOVE
ENDSTATE

STATE Arrow EXTENDS Missile
ENDSTATE

STATE Fireball EXTENDS Missile
  CONST speed = 6, damage = 10, radius = 0.25
ENDSTATE

STATE Potion
  COUNT 0
  SHAPE SPHERE 0.2 AT 0, 0.5, 0 PASSIVE
  Float:
    TWEEN Y BY 0.2 OVER 0.7 EASE SINE YOYO FOREVER
    WHEN DISTANCE(Hero) < 0.9 AND Hero.hp < Hero.most DO SEND heal(50) TO Hero : REMOVE
    WHEN EVENT restart DO REMOVE
ENDSTATE

STATE Post
  COUNT 16
  SHAPE BOX 0.6, 1.2, 0.6 AT 0, 0.6, 0 PASSIVE
  PLACE (ROOM + 1) * SIN(SELF * PI / 8), 0, (ROOM + 1) * COS(SELF * PI / 8)
  Stand: FINAL
ENDSTATE

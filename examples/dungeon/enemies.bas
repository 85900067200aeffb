' Three kinds of enemy that take turns. Each gives its numbers, its hitbox and a SUB attack.

INCLUDE "fighter.bas"

SHARED turns AS INTEGER = 2             ' how many more enemies may attack just now

' Brings one up by the wall, at a bearing from the middle of the room.
SUB raise(kind, bearing)
  SPAWN kind AT 6 * SIN(bearing), 0, 6 * COS(bearing) FACING bearing + PI
END SUB

STATE Enemy EXTENDS Fighter ABSTRACT
  COUNT 0
  TAG Enemy
  CONST poise = 0                       ' a blow of less damage does not stop it
  VAR warning                           ' rises from 0 to 1 through a wind-up

  ' Draws out the start of a clip for the player to see, and stops aiming just before the blow.
  SUB wind_up(clip, poised, seconds)
    PLAY clip TO poised RATE poised / seconds HOLD
    THEN PLAY clip FROM poised FADE 0
    TWEEN warning TO 1 OVER seconds EASE LINEAR
    TURN TOWARD foe SPEED 7 * (TIME < seconds - 0.15) FOREVER
  END SUB

  ALWAYS turns >= 0

  foe = NEAREST(Hero)
  UPDATE keep_clear_of(NEAREST(Enemy, 2))

  WHEN EVENT hit(damage) AND damage < MIN(poise, hp) DO hurt(damage)
  WHEN EVENT king_falls GOTO Dead(foe, 0) FORCE
  WHEN EVENT restart DO REMOVE

  Reel(attacker, push):
    FACE TOWARD attacker
    PLAY "Stagger" RATE 1.3 FADE 0.04
    KNOCKBACK FROM attacker BY push
    WHEN DONE GOTO Circle

  Gloat:
    PLAY "Roar" RATE RND(0.8, 1.1) : THEN PLAY "Idle" LOOP

  Dead(attacker, push): FINAL
    RETAG Corpse                        ' so that the hero no longer aims at it
    FACE TOWARD attacker
    PLAY "Death" HOLD FADE 0.05
    KNOCKBACK FROM attacker BY push + 1 OVER 0.4
    UPDATE keep_inside
    HURTBOX OFF
    CANCEL LOOK
    WHEN AFTER 1.2 DO REMOVE
ENDSTATE

STATE Minion EXTENDS Enemy ABSTRACT
  CONST pace = 3.6, reach = 1.3         ' how fast it closes in, and how near
  CONST berth = 3, patience = 1         ' how far off it waits, and for about how long
  VAR side = 1

  Rise:
    PLAY "GetUp" FADE 0 RATE RND(1, 1.4)
    HURTBOX OFF
    WHEN DONE GOTO Circle

  Circle:
    side = -side
    IF side > 0 THEN PLAY "StrafeLeft_RM" LOOP ELSE PLAY "StrafeRight_RM" LOOP
    MOVE BY ROOT MOTION
    TURN TOWARD foe SPEED 6 FOREVER
    WHEN foe.hp = 0 GOTO Gloat
    WHEN AFTER RND(patience, 2 * patience) DO CHOOSE Close : GOTO Space
  Space:
    GAIT "Guard", "Walk", "Run" MATCH 1.4, 4
    IF DISTANCE(foe) > berth THEN
      MOVE TOWARD foe SPEED pace WITHIN berth TURN 10
    ELSE
      PLAY "WalkBack" LOOP RATE 1.4
      MOVE AWAY FROM foe SPEED 1.8 WITHIN berth
      TURN TOWARD foe SPEED 6 FOREVER
    END IF
    WHEN DONE GOTO Circle
    WHEN AFTER 1 GOTO Circle

  Close:
    ENTER GUARD its_turn ONLY IF turns > 0
    turns -= 1
    EXIT turns += 1
    GAIT "Guard", "Walk", "Run" MATCH 1.4, 4
    MOVE TOWARD foe SPEED pace WITHIN reach TURN 10
    WHEN DONE GOTO Attack
    WHEN AFTER 3 GOTO Circle
  Attack:
    turns -= 1
    EXIT turns += 1 : warning = 0
    attack()
    WHEN MARKER "hit" OR MARKER "release" DO warning = 0
    WHEN DONE GOTO Space
ENDSTATE

' Quick, weak and never alone.
STATE Goblin EXTENDS Minion
  CONST most = 40, girth = 0.32, pace = 4.2, patience = 0.6
  HITBOX knife CAPSULE 0.2 ON "RightHand" FROM 0, 0, 0 TO 0, 0, 0.6 DURING swing AGAINST Hero
  SUB attack
    power = 10 : shove = 0.8
    wind_up("Slash1", 0.14, 0.5)
  END SUB
ENDSTATE

' Keeps its distance. Roll through its arrows, cut them down, or lunge at it.
STATE Archer EXTENDS Minion
  CONST most = 18, pace = 3, reach = 9, berth = 6
  SUB attack
    wind_up("Shoot", 0.68, 0.95)
  END SUB
  WHEN MARKER "release" DO warning = 0 : SPAWN Arrow AT X, 1.3, Z FACING YAW
ENDSTATE

' Slow, and only a heavy blow stops its hammer.
STATE Brute EXTENDS Minion
  CONST most = 100, girth = 0.5, pace = 2.6, reach = 1.8, poise = 20
  CONST blast = 1.4, blast_ahead = 1.4
  HITBOX hammer SPHERE blast AT 0, 0.8, blast_ahead DURING swing AGAINST Hero
  SUB attack
    power = 22 : shove = 2.2
    wind_up("Slam", 0.66, 0.85)
  END SUB
ENDSTATE

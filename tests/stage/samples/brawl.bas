' The script of the samples of version 2. It uses as much as it can of what that version added.
SHARED blows AS INTEGER

STATE Boxer
  MODEL "figure"
  VAR mood = "calm", combo AS INTEGER
  WINDOW swing IN "Punch" FROM 0.15 TO 0.35
  HITBOX fist SPHERE 0.2 ON "RightHand" DURING swing
  PLANT FEET
  LOOK AT Partner
  WHEN STRIKE fist DO blows += 1 : SEND hit(5 + combo, 0.2) TO OTHER : FREEZE 0.1
  WHEN EVERY RND(0.8, 1.2) OVERALL DO SEND cheer(blows) TO ALL Fan WITHIN 10
  Think:
    GAIT "Idle", "Walk"
    MOVE TOWARD Partner SPEED 1.4 WITHIN 0.9
    WHEN DONE DO CHOOSE Attack WEIGHT 3, Point WEIGHT 1 : GOTO Think REENTER
  Attack:
    combo += 1 : mood = "fierce"
    TURN TOWARD Partner SPEED 6
    PLAY "Punch" RATE 1.2 INERTIAL
    LOCK commit UNTIL MARKER "recover"
    WHEN EVENT taunt(times) GOTO Point BUFFER 1 WHILE times > 0
    WHEN DONE GOTO Think
  Point:
    COOLDOWN 3
    mood = "smug"
    REACH "LeftHand" TO Partner OFFSET 0, 1.4, 0 FADE 0.2
    SPAWN Fan AT 2, 0, combo WITH loudness = combo
    WHEN AFTER 0.4 GOTO Think
ENDSTATE

STATE Partner
  MODEL "figure"
  POSITION 0, 0, 1 FACING PI
  VAR hp = 100
  HURTBOX body CAPSULE 0.3 FROM "Hips" TO "Head"
  ALWAYS hp > 0
  WHEN EVENT hit(damage, push) DO hp -= damage GOTO Shaken(push) REENTER
  Ready: PLAY "Idle" LOOP
  Shaken(push):
    PLAY "Hit" : FREEZE 0.1
    KNOCKBACK FROM NEAREST(Boxer) BY push
    SEND mend(2) AFTER 0.3
    PRINT "hit by a "; TEXT(Boxer.mood); " boxer, "; hp; " left"
    WHEN EVENT mend(amount) DO hp += amount
    WHEN DONE GOTO Ready
ENDSTATE

STATE Fan
  COUNT 0
  VAR loudness, heard
  Watch: WHEN EVENT cheer(score) DO heard = score * loudness
ENDSTATE

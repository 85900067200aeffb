STATE Fighter ABSTRACT
  MODEL "figure"
  VAR hp = 30, foe AS TARGET, mood = "calm"
  WINDOW swing IN "Punch" FROM 0.15 TO 0.35
  HURTBOX body CAPSULE 0.25 FROM "Hips" TO "Head"
  HITBOX fist SPHERE 0.15 ON "RightHand" DURING swing
  WHEN STRIKE fist DO SEND hit(12) TO OTHER : FREEZE 0.08
  WHEN EVENT hit(amount) AND amount > 5 GOTO Reel(amount) FORCE REENTER
  Ready:
  Attack: PLAY "Punch"
    COOLDOWN 2
    WHEN DONE GOTO Ready
  Reel(damage): hp -= damage : mood = "sore" : PLAY "Hit"
    WHEN DONE GOTO Ready
ENDSTATE

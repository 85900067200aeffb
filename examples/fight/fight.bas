' A short fight between two built-in figures. The Knight obeys the buttons that fight.scenario
' presses, and the Goblin thinks for itself.
'
'   stance run fight.bas --scenario fight.scenario

CONST REACH = 1.2  ' metres

STATE Knight
  MODEL "figure"
  POSITION 0, 0, -3
  VAR hp = 3
  GAIT "Idle", "Walk", "Run"

  ' Rules before the first label apply in every state.
  WHEN EVENT hit AND hp <= 1 DO hp = 0 GOTO Dead FORCE PRIORITY 10
  WHEN EVENT hit DO hp -= 1 GOTO Reel FORCE REENTER PRIORITY 10
  WHEN EVENT victory GOTO Won
  WHEN PRESSED punch GOTO Attack REENTER BUFFER 0.4  ' a press that comes too early waits

  Ready:
    WHEN HELD forward GOTO Advance

  Advance:
    MOVE TOWARD Goblin SPEED 1.4 WITHIN 1 FACING
    WHEN RELEASED forward OR DONE GOTO Ready

  Attack:
    FACE TOWARD Goblin
    PLAY "Punch"
    LOCK commit UNTIL MARKER "recover"  ' no backing out of a swing
    WHEN MARKER "hit" AND DISTANCE(Goblin) < REACH DO SEND hit TO Goblin
    WHEN DONE GOTO Ready

  Reel:
    PRINT "Oof! "; hp; " hit points left."
    PLAY "Hit"
    LOCK stunned FOR 0.4
    WHEN DONE GOTO Ready

  Dead:
    FINAL
    PLAY "Death" HOLD
    WHEN MARKER "down" DO SEND victory TO Goblin

  Won:
    FINAL
    PRINT "Victory, with "; hp; " hit points to spare."
ENDSTATE

STATE Goblin
  MODEL "figure"
  POSITION 0, 0, 2 FACING PI
  VAR hp = 3
  GAIT "Idle", "Walk", "Run"

  WHEN EVENT hit AND hp <= 1 DO hp = 0 GOTO Dead FORCE PRIORITY 10
  WHEN EVENT hit DO hp -= 1 GOTO Reel FORCE REENTER PRIORITY 10
  WHEN EVENT victory GOTO Won

  Lurk:
    WHEN DISTANCE(Knight) < 4 GOTO Charge

  Charge:
    PRINT "Intruder!"
    MOVE TOWARD Knight SPEED 4 WITHIN 1 FACING
    WHEN DONE GOTO Snarl

  Snarl:
    WHEN DISTANCE(Knight) >= REACH GOTO Charge
    WHEN AFTER 0.5 GOTO Attack

  Attack:
    FACE TOWARD Knight
    PLAY "Punch"
    WHEN MARKER "hit" AND DISTANCE(Knight) < REACH DO SEND hit TO Knight
    WHEN DONE GOTO Snarl

  Reel:
    PRINT "Argh! "; hp; " to go."
    PLAY "Hit"
    WHEN DONE GOTO Snarl

  Dead:
    FINAL
    PLAY "Death" HOLD
    WHEN MARKER "down" DO SEND victory TO Knight

  Won:
    FINAL
    PRINT "And stay down."
ENDSTATE

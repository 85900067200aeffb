' A punch is not cancelled halfway, and a press that comes a little early is not lost.
' Punch twice quickly. Then pause the Lens below, and step back to see the second one wait.

STATE Fighter
  MODEL "figure"
  VAR hp = 3

  ' Rules above the first label apply in every state.
  WHEN hp <= 0 GOTO Dead FORCE          ' death ignores the lock
  WHEN PRESSED punch GOTO Attack REENTER BUFFER 0.3
  WHEN PRESSED hurt DO hp -= 1

  Move:

  Attack:
    PLAY "Punch"
    LOCK commit FOR 0.5
    WHEN AFTER 1 GOTO Move

  Dead: FINAL
    PLAY "Death" HOLD
ENDSTATE

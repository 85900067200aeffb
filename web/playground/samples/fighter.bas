' The times now come from the animation: its markers and its end are events.
' Try a speed of 4, or type PLAY " to see the figure's other clips.

STATE Fighter
  MODEL "figure"
  CONST speed = 1.4
  WHEN PRESSED punch GOTO Attack REENTER BUFFER 0.3

  Move:
    GAIT "Idle", "Walk", "Run" BY speed

  Attack:
    PLAY "Punch"
    LOCK commit UNTIL MARKER "recover"
    WHEN MARKER "hit" DO PRINT "the fist lands"
    WHEN DONE GOTO Move
ENDSTATE

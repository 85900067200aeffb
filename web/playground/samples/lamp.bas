' A block is a chart, and each label in it is a state. Click the game, and press Space.
' Every edit takes effect at once: try AFTER 3, or add a state named Dim.

STATE Lamp
  SHAPE SPHERE 0.4 AT 0, 1, 0
  VAR flash                             ' the playground draws this as a glow

  Off:
    flash = 0
    WHEN PRESSED click GOTO On

  On:
    flash = 1
    WHEN AFTER 1 GOTO Off
ENDSTATE

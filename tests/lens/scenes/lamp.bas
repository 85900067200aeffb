STATE Lamp
  VAR fuel = 5, brightness
  WHEN fuel <= 0 GOTO Out FORCE
  Dark:
    WHEN AFTER 0.5 GOTO Lit
  Lit:
    WHEN AFTER 0.5 GOTO Dark
    WHEN EVENT turn(amount) DO brightness = amount
    WHEN PRESSED snuff GOTO Dark
  Stuck:
    LOCK rust
    WHEN AFTER 0.1 GOTO Dark
  Out:
    ENTER GUARD empty ONLY IF fuel <= 0
ENDSTATE

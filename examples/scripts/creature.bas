' A creature that idles, walks somewhere, and sleeps after three walks. The event "wake" wakes it.
' creature.luau and creature.c are the same creature, and give the same log from the same seed.
STATE Creature
  VAR rest = 0, goal_x = 0, goal_z = 0
  VAR walks AS INTEGER

  Idle:
    LET rest = RND(0.5, 1.5)
    WHEN walks >= 3 GOTO Sleep
    WHEN TIME >= rest GOTO Walk

  Walk:
    LET walks = walks + 1
    LET goal_x = RND(-3, 3)
    LET goal_z = RND(-3, 3)
    MOVE TO goal_x, 0, goal_z SPEED 2 FACING
    PRINT "walk "; walks
    WHEN DONE GOTO Idle

  Sleep:
    WHEN AFTER 4 GOTO Idle
    WHEN EVENT wake GOTO Idle
    EXIT LET walks = 0
    EXIT PRINT "rested"
ENDSTATE

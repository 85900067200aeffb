' A whole action game: four waves of enemies, and then their king.
'
' The player's actions are left, right, up, down, attack, roll, lunge and restart. They all go to
' the Hero. The script calls no function of the game's, so `stance run` plays it as it is.

CONST ROOM = 7.5                        ' the radius of the floor

INCLUDE "hero.bas"
INCLUDE "enemies.bas"
INCLUDE "king.bas"
INCLUDE "things.bas"

STATE Dungeon
  VAR banner AS TEXT, wave AS INTEGER

  SUB announce(words)
    banner = words
    PRINT banner
  END SUB

  WHEN IN(Hero, Dead) GOTO Defeat

  Begin:
    wave = 1
    announce("Four waves guard the King")
    WHEN AFTER 3 GOTO Wave

  Wave:
    banner = ""
    PRINT "wave "; wave
    IF wave = 1 THEN
      raise(Goblin, 2.4) : raise(Goblin, 3.1) : raise(Goblin, 3.9)
    ELSEIF wave = 2 THEN
      raise(Goblin, 1) : raise(Goblin, -1) : raise(Archer, 2.3) : raise(Archer, -2.3)
    ELSEIF wave = 3 THEN
      raise(Brute, 3.1) : raise(Goblin, 1.6) : raise(Goblin, -1.6) : raise(Archer, 0)
    ELSEIF wave = 4 THEN
      raise(Brute, 2) : raise(Brute, -2) : raise(Archer, 3.1)
      raise(Goblin, 0.8) : raise(Goblin, 0) : raise(Goblin, -0.8)
    ELSE
      raise(King, PI)
    END IF
    WHEN COUNT(Enemy) = 0 AND wave < 5 AND TIME > 1 DO wave += 1 GOTO Rest
    WHEN EVENT king_falls GOTO Victory

  Rest:
    IF wave < 5 THEN announce("More are coming") ELSE announce("The King wakes")
    IF COUNT(Potion) = 0 THEN SPAWN Potion AT RND(-2, 2), 0, RND(-2, 2)
    WHEN AFTER 3 GOTO Wave

  Victory: FINAL
    announce("The King is dead")
    WHEN EVENT restart GOTO Begin

  Defeat: FINAL
    announce("You died")
    WHEN EVENT restart GOTO Retry
  Retry:
    announce("The same wave again")
    WHEN AFTER 2 GOTO Wave
ENDSTATE

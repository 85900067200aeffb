' A sentry whose legs and weapon each have a mind of their own.
STATE Sentry
  VAR dist = 20, hp = 80, ammo = 3
  WHEN hp <= 0 GOTO Dead FORCE

  Alive:
    STATE Legs
      Idle:
        WHEN dist < 10 AND hp > 50 GOTO Chase
        WHEN AFTER 2 GOTO Patrol
      Patrol:
        WHEN dist < 10 GOTO Chase
        WHEN AFTER 1 GOTO Idle
      Chase:
        WHEN dist > 15 GOTO Patrol
    ENDSTATE
    STATE Weapon
      Ready:
        WHEN ammo < 1 GOTO Reload
        WHEN dist < 6 GOTO Fire
      Fire:
        LET ammo = ammo - 1
        WHEN AFTER 0.25 GOTO Ready
      Reload:
        LOCK busy FOR 1
        WHEN AFTER 0.5 GOTO Ready
        EXIT LET ammo = 3
    ENDSTATE

  Dead:
    FINAL
ENDSTATE

STATE Chest
  SHAPE SPHERE 1
  Shut:
ENDSTATE

STATE Thief
  POSITION 5, 0, 0
  VAR key = 1
  Walk:
    WHEN AFTER 0.1 GOTO Open
  Open:
    ENTER GUARD near ONLY IF key > 0 AND DISTANCE(Chest) < 2
ENDSTATE

STATE Patient
  VAR need = 3
  Walk:
    QUEUE Open
    EXIT GUARD rested ONLY IF TICKS > need * 100
  Open:
ENDSTATE

STATE Hasty
  POSITION 1, 0, 0
  SHAPE SPHERE 1
  Walk:
    UPDATE IF TICKS = 10 THEN GOTO Open
  Open:
    ENTER GUARD far ONLY IF X > 5
ENDSTATE

STATE Many
  VAR v0 = 1, v1 = 1, v2 = 1, v3 = 1, v4 = 1, v5 = 1, v6 = 1, v7 = 1, v8 = 1, v9 = 1, v10 = 1, v11 = 1, v12 = 1, v13 = 1, v14 = 1, v15 = 1
  Walk:
    WHEN v0 = 1 AND v1 = 1 AND v2 = 1 AND v3 = 1 AND v4 = 1 AND v5 = 1 AND v6 = 1 AND v7 = 1 AND v8 = 1 AND v9 = 1 AND v10 = 1 AND v11 = 1 AND v12 = 1 AND v13 = 1 AND v14 = 1 AND v15 = 2 GOTO Open
    WHEN v0 > 0 AND NOT (v1 = 1 OR v2 = 3) GOTO Open
  Open:
ENDSTATE

STATE Forgetful
  POSITION 0, 0, 7
  Walk:
    WHEN DISTANCE(Chest) < 2 GOTO Open
    WHEN AFTER 10 TICKS GOTO Open
  Open:
ENDSTATE

STATE Twins
  On:
    STATE Left
      Idle: WHEN AFTER 5 TICKS GOTO Busy
      Busy: WHEN EVENT rest GOTO Idle
    ENDSTATE
    STATE Right
      Idle: WHEN AFTER 15 TICKS GOTO Busy
      Busy:
    ENDSTATE
ENDSTATE

STATE Held
  Walk:
    LOCK nap
    WHEN PRESSED use GOTO Open BUFFER
  Open:
ENDSTATE

STATE حارس
  انتظار: WHEN AFTER 5 TICKS GOTO هجوم
  هجوم:
ENDSTATE

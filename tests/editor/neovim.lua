-- Drives `stance lsp` through Neovim's own client, set up as the manual says.
local api = vim.api
local WAIT_MS = 60000

local folder = vim.fn.tempname() .. " é#%"
vim.fn.mkdir(folder, "p")
folder = vim.fn.resolve(folder)

local function equal(found, wanted)
  assert(vim.deep_equal(found, wanted), vim.inspect(found) .. " is not " .. vim.inspect(wanted))
end

local function wait_for(what, condition)
  assert(vim.wait(WAIT_MS, condition, 10), "waited in vain for " .. what)
end

local function open(name, lines)
  if lines then vim.fn.writefile(lines, folder .. "/" .. name) end
  vim.cmd("edit " .. vim.fn.fnameescape(folder .. "/" .. name))
  wait_for("the server", function()
    local _, client = next(vim.lsp.buf_get_clients(0))
    return client and client.initialized
  end)
  return api.nvim_get_current_buf()
end

-- Each is its line, its text and its severity's initial.
local function expect_diagnostics(buffer, wanted)
  local found
  vim.wait(WAIT_MS, function()
    found = vim.tbl_map(function(each)
      local line = api.nvim_buf_get_lines(buffer, each.lnum, each.lnum + 1, false)[1] or ""
      local severity = vim.diagnostic.severity[each.severity]:sub(1, 1)
      return ("%d %s %s"):format(each.lnum + 1, line:sub(each.col + 1, each.end_col), severity)
    end, vim.diagnostic.get(buffer))
    return vim.deep_equal(found, wanted)
  end, 10)
  equal(found, wanted)
end

-- Replaces a line, and leaves the cursor where its @ was.
local function type_line(number, text)
  api.nvim_buf_set_lines(0, number - 1, number, true, { (text:gsub("@", "")) })
  api.nvim_win_set_cursor(0, { number, (text:find("@") or 1) - 1 })
end

local function ask(method)
  local place = vim.lsp.util.make_position_params()
  local answers = assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, place, WAIT_MS))
  local _, answer = next(answers)
  assert(not answer.error, vim.inspect(answer.error))
  return answer.result
end

local function completed(number, text, label)
  type_line(number, text)
  for _, item in ipairs(ask("completion")) do
    if item.label == label then
      vim.lsp.util.apply_text_edits({ item.textEdit }, api.nvim_get_current_buf(), "utf-16")
      return api.nvim_buf_get_lines(0, number - 1, number, true)[1]
    end
  end
  error(label .. " is not offered for " .. text)
end

local function run()
  local manual = table.concat(vim.fn.readfile(vim.env.STANCE_SOURCE .. "/docs/editors.md"), "\n")
  api.nvim_exec(manual:match("```vim\n(.-)```"), false)
  vim.o.virtualedit = "onemore"
  vim.o.hidden = true

  vim.fn.writefile({
    "STATE Fighter ABSTRACT", '  MODEL "figure"', "  VAR hp = 30", "  Dead: FINAL", "ENDSTATE",
  }, folder .. "/base.bas")
  local hero = open("hero.bas", {
    'INCLUDE "base.bas"', "STATE Hero EXTENDS Fighter", "  Idle: WHEN hp <= 0 GOTO Dead",
    '    PRINT "😀é" : GOTO Daed', "ENDSTATE",
  })

  print("errors, findings and warnings come as you type")
  expect_diagnostics(hero, { "4 Daed E" })
  type_line(4, "    WHEN hp < 0 GOTO Idle REENTER")
  expect_diagnostics(hero, { "4 WHEN W" })
  type_line(4, "    SEND wave")
  expect_diagnostics(hero, { "4 SEND W" })
  type_line(4, "    CALL spark(hp)")
  expect_diagnostics(hero, {})

  print("half-typed names are completed")
  equal(completed(4, 'PRINT "😀" : GOTO De@', "Dead"), 'PRINT "😀" : GOTO Dead')
  equal(completed(4, "WHEN 3-h@", "hp"), "WHEN 3-hp")
  equal(completed(4, "PLAY Pu@", "Punch"), 'PLAY "Punch"')
  equal(completed(4, 'WHEN MARKER "rec@', "recover"), 'WHEN MARKER "recover"')
  equal(completed(4, 'LAYER up FROM "Sp@"', "Spine"), 'LAYER up FROM "Spine"')
  equal(completed(4, "twe@", "TWEEN"), "TWEEN")

  print("hover and definition reach into an included file")
  type_line(4, '    PRINT "😀"; h@p')
  equal(ask("hover").contents.value, "variable hp: FLOAT, at first 30")
  vim.lsp.util.jump_to_location(ask("definition"), "utf-16")
  equal({ vim.fn.expand("%:t"), api.nvim_win_get_cursor(0) }, { "base.bas", { 3, 6 } })

  print("an unsaved edit of the included file counts, until it is closed")
  local base = api.nvim_get_current_buf()
  type_line(3, "  VAR health = 30 : TAG")
  expect_diagnostics(hero, { "3 hp E", "4 hp E" })
  expect_diagnostics(base, { "3  E" })
  vim.cmd("bwipeout!")
  expect_diagnostics(hero, {})

  print("it stops when asked")
  local _, client = next(vim.lsp.buf_get_clients(hero))
  client.stop()
  wait_for("the server to exit", client.is_stopped)
end

local passed, failure = xpcall(run, debug.traceback)
vim.fn.delete(folder, "rf")
print(passed and "passed\n" or failure)
vim.cmd(passed and "qall!" or "cquit")

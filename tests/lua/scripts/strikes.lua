local state = require("state")

local function boxer(more)
  local definition = {
    vars = { landed = 0 },
    clips = { { name = "Punch", length = 1 } },
    windows = { { name = "swing", clip = "Punch", from = 0.25, to = 0.5 } },
    hitbox = { name = "fist", radius = 0.2, offset = { 0, 1, 1 }, during = "swing",
      against = { "Bag", "Wall" } },
    states = { { name = "Attack", play = { clip = "Punch", mode = "loop" } } },
    transitions = { { when = state.strike("fist.top"), action = "landed = landed + 1" } },
  }
  for key, value in pairs(more or {}) do
    definition[key] = value
  end
  return state.define(definition)
end

test("a hitbox strikes once in each window, and not while the hurtboxes are off", function()
  local stage, log = state.stage(), {}
  local attacker = stage:spawn(boxer())
  local bag = stage:spawn(state.define {
    name = "Bag",
    position = { 0, 0, 1 },
    hurtbox = { { name = "top", radius = 0.3, offset = { 0, 1, 0 }, end_offset = { 0, 2, 0 } } },
    states = { "Hanging", { name = "Away", hurtbox = "off" } },
  })
  stage:observe(function(notice)
    if notice.kind == "strike" then
      log[#log + 1] = notice.tick .. ":" .. notice.hitbox .. ":" .. notice.hurtbox .. ":"
        .. math.floor(notice.point.y)
    end
  end)
  stage:tick(20)
  check.list({ attacker:during("swing"), #attacker:boxes(), bag:boxes()[1].to.y == 2 },
    "true 1 true")
  bag:change("Away")
  stage:tick(80)
  check.list({ attacker:during("swing"), #attacker:boxes(), #bag:boxes() }, "false 0 0")
  bag:change("Hanging")
  stage:tick(60)
  check.list(log, "14:fist:top:1 134:fist:top:1")
  check.list({ attacker.vars.landed == 2 }, "true")
end)

test("a misspelt window is refused where it is named", function()
  local ok, message = pcall(boxer, { hitbox = { name = "fist", radius = 1, during = "swng" } })
  check.list({ ok, string.find(message, 'did you mean "swing"', 1, true) ~= nil }, "false true")
end)

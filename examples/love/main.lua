-- A platformer in LÖVE. This file reads the keys and draws; the rules are in world.lua.
--
--   LUA_CPATH='build/lib/lua/5.1/?.so' love examples/love
love.graphics.setDefaultFilter("nearest")
local art = require("art")
local world = require("world")

local ZOOM, REWIND_TICKS = 3, 600
local ACTIONS = { left = "left", right = "right", space = "jump", x = "slash" }
local HELP = "Arrows run, Space jumps, X slashes.   Hold R to rewind.   L opens the Lens."

local stage, hero = world.stage, world.hero
local past, fraction, notice = {}, 1, ""

local function advance()
  for key, action in pairs(ACTIONS) do
    hero:set_held(action, love.keyboard.isDown(key))
  end
  local _, status = stage:tick()
  if status ~= "deferred" then -- as it is while the Lens holds the game
    past[#past + 1] = stage:snapshot()
  end
  if #past > REWIND_TICKS then
    table.remove(past, 1)
  end
end

function love.update(seconds)
  local ticks
  ticks, fraction = stage:pace(seconds)
  for _ = 1, ticks do
    if not love.keyboard.isDown("r") then
      advance()
    elseif #past > 0 then
      stage:restore(table.remove(past))
    end
  end
end

function love.keypressed(key)
  if ACTIONS[key] then
    hero:press(ACTIONS[key]) -- a tap may be over before the next tick looks
  elseif key == "l" then
    local address, reason = stage:lens()
    notice = address or reason
    if address then
      love.system.openURL(address)
    end
  elseif key == "escape" then
    love.event.quit()
  end
end

local function draw_ledge(left, top, width)
  love.graphics.setColor(0.45, 0.32, 0.24)
  love.graphics.rectangle("fill", left, top, width, top > 160 and 16 or 6)
  love.graphics.setColor(0.25, 0.6, 0.35)
  love.graphics.rectangle("fill", left, top, width, 2)
end

local function draw_target(target)
  local quad, at = art.quads[target:frame()], target:position(fraction)
  if quad then
    local facing = math.cos(target:yaw())
    love.graphics.draw(art.sheet, quad, at.x, at.y, 0, facing, 1, art.cell / 2, art.cell)
  end
end

function love.draw()
  love.graphics.clear(0.36, 0.5, 0.68)
  love.graphics.push()
  love.graphics.scale(ZOOM)
  for _, ledge in ipairs(world.ledges) do
    draw_ledge(ledge[1], ledge[2], ledge[3])
  end
  love.graphics.setColor(1, 1, 1)
  for _, target in ipairs(stage:targets()) do
    draw_target(target)
  end
  love.graphics.pop()
  local score = ("%d of %d coins"):format(hero.vars.coins, world.coin_count)
  love.graphics.print(("%s\n%s   %s\n%s"):format(HELP, score, hero:current(), notice), 12, 10)
end

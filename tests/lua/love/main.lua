-- Plays examples/love, and then the program in docs/love.md, inside LÖVE.
-- The project's folder is the first argument.
local root = arg[2]

function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end

local down = {}
function love.keyboard.isDown(key)
  return down[key] == true
end

local function play(frames, ...)
  down = {}
  for _, key in ipairs { ... } do
    down[key] = true
    love.keypressed(key)
  end
  for _ = 1, frames do
    love.update(1 / 60)
  end
end

local function picture()
  local canvas = love.graphics.newCanvas(960, 540)
  canvas:renderTo(love.draw)
  return canvas:newImageData()
end

local function play_the_example()
  package.path = root .. "/examples/love/?.lua"
  dofile(root .. "/examples/love/main.lua")
  local world = require("world")
  local stage, hero = world.stage, world.hero
  stage:start_recording()

  local frames = {}
  for _ = 1, 8 do
    play(5, "right")
    frames[#frames + 1] = hero:frame()
  end
  assert(table.concat(frames, " ") == "4 5 4 3 4 5 4 3", table.concat(frames, " "))
  assert(hero.vars.coins == 1)
  play(45, "space")
  assert(hero:position().y == 132 and hero:current() == "Ground", "it lands on the first ledge")

  local function is_blade_drawn()
    local at = hero:position()
    return picture():getPixel(3 * (at.x + 13), 3 * (at.y - 5)) > 0.9
  end
  assert(not is_blade_drawn())
  play(8, "x")
  assert(hero:frame() == 8 and is_blade_drawn(), "the slash's second frame is on the screen")

  local function walk_up_to_the_slime(gap)
    for _ = 1, 600 do
      play(1, "right")
      for _, target in ipairs(stage:targets()) do
        if target:tag() == "Slime" and hero:distance(target) < gap then
          return target
        end
      end
    end
    error("no slime came near")
  end
  walk_up_to_the_slime(9)
  play(2)
  assert(hero:current() == "Hurt")
  play(25, "r")
  assert(hero:current() == "Ground", "rewinding takes the blow back")
  local slime = walk_up_to_the_slime(20)
  play(60, "x")
  assert(not slime:exists(), "the sword strikes")

  local hash = stage:hash()
  assert(stage:replay(stage:stop_recording()) and stage:hash() == hash)
end

local function play_the_manual()
  local page = assert(io.open(root .. "/docs/love.md")):read("*a")
  local program = ""
  for part in page:gmatch("```lua main.lua\n(.-)```") do
    program = program .. part
  end
  assert(loadstring(program, "love.md"))()
  play(1)
  local idle = picture():getString()
  play(20, "right")
  local walking = picture():getString()
  play(10, "space")
  assert(idle ~= walking and walking ~= picture():getString(), "the picture follows the keys")
end

play_the_example()
play_the_manual()
love.event.quit()

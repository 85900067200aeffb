function love.conf(settings)
  settings.identity = "stance-platformer"
  settings.window.title = "Stance in LÖVE"
  settings.window.width, settings.window.height = 960, 540
  settings.modules.audio = false
end

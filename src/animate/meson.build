sources += files(
  'animation.c',
  'frames.c',
  'scene.c',
  'walls.c',
)

executable(
  'raylane-drag-bench',
  'dragging.cpp',
  dependencies: [viewer_model, dependency('CLI11', include_type: 'system')],
)

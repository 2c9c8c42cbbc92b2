// Whether layers are being drawn to the frame, or to an image.

/// True in layers that are drawn to an image. The player's requests and a host's changes do not
/// reach those, so an image is the same however its frame is drawn, and a simulation can keep one.
is_offscreen = signal(false, .fixed, optional: true)

/// The height in pixels of the image that layers are drawn to, where `is_offscreen`.
offscreen_height = signal(0, .fixed, optional: true)

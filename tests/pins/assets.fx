// Flat layers, and all that is read from a file. Only these hashes depend on the libraries that
// read them, and on the font.

photo = image("assets/photo.png")
song = audio("assets/beeps.wav", fade_in: 100ms)
wedge = model("assets/wedge.obj")
pulse = loudness(song) + band(song, 300, 600) + onset(song)

dust = simulate(
    from: [
        emitter(count: 80, mask: photo, center: (-70, 0, 0)),
        emitter(count: 80, mask: "fx"),
        emitter(count: 80, model: wedge, center: (70, 0, 0)),
        emitter(points: point_cloud("assets/marks.csv", up: .z, origin: .center, decimal: .comma)),
        emitter(points: point_cloud("assets/marks.csv", size: 90, up: .y, decimal: .auto)),
        emitter(
            points: data("assets/marks.csv", decimal: .point, x: "red", y: "blue"),
            size: 0.2,
        ),
    ],
    forces: wind(strength: 30 * pulse),
    rate: 10,
)

middle = frame_size / 2
tiles = [
    rect(middle, (500, 300), #ff000060, anchor: .top_left, radius: 80),
    rect(middle, (480, 280), #00ff0060, anchor: .top, stroke: 40),
    rect(middle, (460, 260), #0000ff60, anchor: .top_right),
    rect(middle, (440, 240), #ffff0060, anchor: .left),
    rect(middle, (420, 220), #ff00ff60, anchor: .center),
    rect(middle, (400, 200), #00ffff60, anchor: .right),
    rect(middle, (380, 180), #ffffff60, anchor: .bottom_left),
    rect(middle, (360, 160), #ff800060, anchor: .bottom),
    rect(middle, (340, 140), #8000ff60, anchor: .bottom_right),
]

captions = [
    label("fi AV\nx", (40, 20), size: 160, align: .left),
    label("fi AV\nx", (700, 20), size: 160, align: .center, tracking: 0.1),
    label("fi AV\nx", (1400, 20), size: 160, align: .right, line_height: 1),
]

main = scene(
    size: (128, 72),
    fps: 2,
    audio: song,
    sky: image_sky(photo, intensity: 0.5),
    overlay: group(captions, rotation: (0, 0, 3deg), opacity: 0.8),
    shots: shot(
        duration: 1s,
        layers: [
            tiles,
            points(dust, size: 40, color: pigment(photo) * particle.color),
            group(
                mesh(wedge, size: 60),
                position: (120, -50, 0),
                rotation: (0.4, 0.7, 0),
            ),
            picture(photo, (60, 700), (400, 0), radius: 60, opacity: 0.4 + 0.2 * pulse),
            picture(video("assets/reel.gif"), (600, 800), (-320, 0)),
            picture(video("assets/plate.webm", highlights: .keep), (1000, 800), (320, 0)),
            picture(video("assets/hlg.mkv", highlights: .soften), (1400, 800), (320, 0)),
        ],
    ),
)

physics:
  ros__parameters:
    scene: mill
    paused: false
    blank: false
    seed: 0
    shed_particles: true
    idle_seconds: 20.0
    aim_grip: open
    wall_size: [6.0, 2.5]
    language: en
    font: ''
    max_particles: 20000
    threads: 0
    segment_length: 0.02
    ink_radius: 0.012
    eraser_radius: 0.1
    ink_lifetime: 60.0
    max_segments: 3000
    packets: true
    showers: true
    first_shower: 12.0
    shower_length: 15.0
    shower_pause: 45.0
    shower_rate: 1.5
    round_countdown: 4.0
    round_length: 30.0
    round_rate: 2.5
    max_packets: 40
    packet_radius: 0.1
    packet_fall_speed: 0.55
    packet_lifetime: 14.0
    catch_radius: 0.1
    rewards_folder: ''
renderer:
  ros__parameters:
    display: auto
    resolution: ''
    video: ''
    duration: 0.0
    viewport: [0.0, 0.0, 1.0, 1.0]
    blend: [0.0, 0.0, 0.0, 0.0]
    blend_gamma: 2.2
    rear_projection: false
    rotation: 0
    projector_file: ''
    buttons: auto
    button_height: 0.0
    idle_seconds: 20.0
    coupon_seconds: 20.0
    shed_resolution: true
    graphics: auto
    water_colour: '#1cb8ee'
    deep_water_colour: '#043a8c'
    ink_colours: ['#ffb53d', '#ff5fa8', '#7dee5a', '#b98aff', '#ff7a45', '#ffe95c']
    obstacle_colour: '#e0b873'
    body_colour: '#d8b4ff'
    backdrop_colour: '#141f45'
    backdrop: ''
    eraser_radius: 0.1
    packets: true
    packet_picture: ''
    language: en
    font: ''
    currency: ¥
    coupon_size: 0.18
camera:
  ros__parameters: {device: auto, width: 1280, height: 720, rate: 30.0, rotation: 0, exposure: 0.0, focus: -1, stall_time: 3.0,
    frame_id: camera, field_of_view: 0.0, sim_mirror: true, sim_passer_by: true, sim_tilt: 0.0, sim_distortion: 0.0}
hand_tracker:
  ros__parameters:
    model: ''
    source: camera
    image_topic: camera/image_raw
    max_hands: 4
    region: [0.0, 0.0, 1.0, 1.0]
    min_hand_size: 0.0
    search_rate: 10.0
    far_search: true
    carry_time: 0.08
    engagement: true
    mirror: true
    calibration: ''
gesture:
  ros__parameters: {pinch_close: 0.33, pinch_open: 0.52, fist_close: 1.35, fist_open: 1.52, confirm_frames: 2, coast_time: 0.2,
    smoothing_cutoff: 1.5, smoothing_beta: 2.0, mirror: true, margin: 0.12, calibration: ''}
body_tracker:
  ros__parameters:
    bodies: true
    body_rate: 12.0
    min_body_size: 0.004
    depth_topic: ''
    depth_near: 0.3
    depth_far: 3.5
    source: camera
    image_topic: camera/image_raw
    region: [0.0, 0.0, 1.0, 1.0]
    mirror: true
    margin: 0.12
    calibration: ''
rewards:
  ros__parameters:
    rewards_folder: ''
    prizes: true
    prize_sources: [camera]
    prize_list: ''
    wins_per_player: 3
    claim_url: ''
    daily_stock_cents: 10000
    prize_values_cents: [50, 100, 200, 800]
    catches_per_minute: 60
    max_hand_speed: 20.0
    max_hand_acceleration: 450.0
show:
  ros__parameters:
    opening_hours: ['daily 10:00-22:00']
    stay_open_hours: 6.0
    playlist: ['']
    scene_seconds: 300.0
    quiet_seconds: 20.0
    round_times: ['']
    round_every: 30.0
    tuio_port: 0
    tuio_grip: pinch
    osc_port: 0
    osc_targets: ['']
    show_host: 127.0.0.1
    scene_folder: ''
sound:
  ros__parameters: {sound: true, volume: 1.0, quiet_after: 30.0, sound_device: ''}
console:
  ros__parameters:
    rewards_folder: ''
    scene_folder: ''
    console_host: 127.0.0.1
    console_port: 8080
    console_names: ['']
    player_url: ''
    expected_nodes: ['']
    phones: false
    phone_host: 127.0.0.1
    phone_port: 8443
    phone_url: ''
    certificate: ''
    certificate_key: ''
    max_phones: 30
    join_seconds: 30.0
    turn_minutes: 20.0
    claim_url: ''
    currency: ¥

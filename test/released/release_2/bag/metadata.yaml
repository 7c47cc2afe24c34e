rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 23990496617
  files:
  - duration:
      nanoseconds: 23990496617
    message_count: 3462
    path: bag_0.mcap
    starting_time:
      nanoseconds_since_epoch: 1798696431597464889
  message_count: 3462
  relative_file_paths:
  - bag_0.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1798696431597464889
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 667
    topic_metadata:
      name: /water_wall/pointers
      offered_qos_profiles:
      - avoid_ros_namespace_conventions: false
        deadline:
          nsec: 854775807
          sec: 9223372036
        depth: 100
        durability: volatile
        history: keep_last
        lifespan:
          nsec: 854775807
          sec: 9223372036
        liveliness: automatic
        liveliness_lease_duration:
          nsec: 854775807
          sec: 9223372036
        reliability: reliable
      serialization_format: cdr
      type: water_wall_ros/msg/PointerArray
      type_description_hash: 
        RIHS01_cffa3a566adc9ef59a2d16c910e1b91c165b1724031e3b6806312fa83d91239e
  - message_count: 1409
    topic_metadata:
      name: /water_wall/toys
      offered_qos_profiles:
      - avoid_ros_namespace_conventions: false
        deadline:
          nsec: 854775807
          sec: 9223372036
        depth: 4
        durability: volatile
        history: keep_last
        lifespan:
          nsec: 854775807
          sec: 9223372036
        liveliness: automatic
        liveliness_lease_duration:
          nsec: 854775807
          sec: 9223372036
        reliability: reliable
      serialization_format: cdr
      type: water_wall_ros/msg/ToyArray
      type_description_hash: 
        RIHS01_53c03879e28aee1f12cb6cf41046516c0d93cb6e116a62a6f63387e2bb5454b3
  - message_count: 235
    topic_metadata:
      name: /water_wall/goals
      offered_qos_profiles:
      - avoid_ros_namespace_conventions: false
        deadline:
          nsec: 854775807
          sec: 9223372036
        depth: 10
        durability: volatile
        history: keep_last
        lifespan:
          nsec: 854775807
          sec: 9223372036
        liveliness: automatic
        liveliness_lease_duration:
          nsec: 854775807
          sec: 9223372036
        reliability: reliable
      serialization_format: cdr
      type: water_wall_ros/msg/GoalArray
      type_description_hash: 
        RIHS01_3d97d6ffe9b9d0950edceede13c226cfd00979e29c1a71200494b6bb91636edb
  - message_count: 1
    topic_metadata:
      name: /water_wall/scenery
      offered_qos_profiles:
      - avoid_ros_namespace_conventions: false
        deadline:
          nsec: 854775807
          sec: 9223372036
        depth: 1
        durability: transient_local
        history: keep_last
        lifespan:
          nsec: 854775807
          sec: 9223372036
        liveliness: automatic
        liveliness_lease_duration:
          nsec: 854775807
          sec: 9223372036
        reliability: reliable
      serialization_format: cdr
      type: water_wall_ros/msg/Scenery
      type_description_hash: 
        RIHS01_6c73624d64c519a84b304934f230456592eaf00e89908b7794aeffd785761a41
  - message_count: 55
    topic_metadata:
      name: /water_wall/ink
      offered_qos_profiles:
      - avoid_ros_namespace_conventions: false
        deadline:
          nsec: 854775807
          sec: 9223372036
        depth: 1
        durability: transient_local
        history: keep_last
        lifespan:
          nsec: 854775807
          sec: 9223372036
        liveliness: automatic
        liveliness_lease_duration:
          nsec: 854775807
          sec: 9223372036
        reliability: reliable
      serialization_format: cdr
      type: water_wall_ros/msg/Ink
      type_description_hash: 
        RIHS01_4951e55135c6a20d380fe272e8d04b51e4740e242f73d2fd243778e871edd4c5
  - message_count: 1
    topic_metadata:
      name: /water_wall/wall_state
      offered_qos_profiles:
      - avoid_ros_namespace_conventions: false
        deadline:
          nsec: 854775807
          sec: 9223372036
        depth: 1
        durability: transient_local
        history: keep_last
        lifespan:
          nsec: 854775807
          sec: 9223372036
        liveliness: automatic
        liveliness_lease_duration:
          nsec: 854775807
          sec: 9223372036
        reliability: reliable
      serialization_format: cdr
      type: water_wall_ros/msg/WallState
      type_description_hash: 
        RIHS01_501f0b8311b5a622cff1771ecb9fc8b1e48e3a8ded4da27c52c55057d02aec08
  - message_count: 1
    topic_metadata:
      name: /water_wall/scene
      offered_qos_profiles:
      - avoid_ros_namespace_conventions: false
        deadline:
          nsec: 854775807
          sec: 9223372036
        depth: 1
        durability: transient_local
        history: keep_last
        lifespan:
          nsec: 854775807
          sec: 9223372036
        liveliness: automatic
        liveliness_lease_duration:
          nsec: 854775807
          sec: 9223372036
        reliability: reliable
      serialization_format: cdr
      type: water_wall_ros/msg/Scene
      type_description_hash: 
        RIHS01_40a31147b769424a5b46bb7ebe100bd3db795e7d405a9f49e9717b9b62e41a58
  - message_count: 22
    topic_metadata:
      name: /water_wall/gesture_events
      offered_qos_profiles:
      - avoid_ros_namespace_conventions: false
        deadline:
          nsec: 854775807
          sec: 9223372036
        depth: 10
        durability: volatile
        history: keep_last
        lifespan:
          nsec: 854775807
          sec: 9223372036
        liveliness: automatic
        liveliness_lease_duration:
          nsec: 854775807
          sec: 9223372036
        reliability: reliable
      serialization_format: cdr
      type: water_wall_ros/msg/GestureEvent
      type_description_hash: 
        RIHS01_75466b1b0cf5d2aa2acc0eaa0891c44a6123cd9d802460654484739164d09bb5
  - message_count: 1062
    topic_metadata:
      name: /water_wall/packets
      offered_qos_profiles:
      - avoid_ros_namespace_conventions: false
        deadline:
          nsec: 854775807
          sec: 9223372036
        depth: 10
        durability: volatile
        history: keep_last
        lifespan:
          nsec: 854775807
          sec: 9223372036
        liveliness: automatic
        liveliness_lease_duration:
          nsec: 854775807
          sec: 9223372036
        reliability: reliable
      serialization_format: cdr
      type: water_wall_ros/msg/PacketArray
      type_description_hash: 
        RIHS01_2fa4af80321038d295675451503bfc0712516f0496998d447a50a4c78f9e6a46
  - message_count: 9
    topic_metadata:
      name: /water_wall/catches
      offered_qos_profiles:
      - avoid_ros_namespace_conventions: false
        deadline:
          nsec: 854775807
          sec: 9223372036
        depth: 50
        durability: volatile
        history: keep_last
        lifespan:
          nsec: 854775807
          sec: 9223372036
        liveliness: automatic
        liveliness_lease_duration:
          nsec: 854775807
          sec: 9223372036
        reliability: reliable
      serialization_format: cdr
      type: water_wall_ros/msg/Catch
      type_description_hash: 
        RIHS01_3581ef96b1221349dc71dd43bda1ea5492315ca8fd4e88072f5215e1adc81380
  version: 9

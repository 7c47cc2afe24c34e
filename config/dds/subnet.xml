<?xml version="1.0" encoding="UTF-8"?>
<!-- Shared memory on one machine, and UDP between machines.
     Fast DDS's own 512 kB of shared memory loses about half of all 640x480 images. Give this file to another
     camera driver too, in FASTRTPS_DEFAULT_PROFILES_FILE. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>shared_memory</transport_id>
      <type>SHM</type>
      <segment_size>33554432</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>udp</transport_id>
      <type>UDPv4</type>
      <!-- One step of water is about 200 kB, as much as Linux's default socket buffer. -->
      <sendBufferSize>4194304</sendBufferSize>
      <receiveBufferSize>4194304</receiveBufferSize>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="water_wall" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>shared_memory</transport_id>
        <transport_id>udp</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
      <!-- This is the default. Each of the wall's nodes replaces it, so that it never takes over the port of a
           killed process, which can leave it deaf. Keep the line in a profile of your own. -->
      <port><offsetd3>11</offsetd3></port>
      <builtin>
        <discovery_config>
          <leaseAnnouncement><sec>1</sec><nanosec>0</nanosec></leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>

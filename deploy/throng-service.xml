<!-- For WinSW 2, whose executable goes beside throng.jar as throng-service.exe, with this file. See docs/operating/windows.md. -->
<service>
  <id>throng</id>
  <name>Throng</name>
  <description>Throng game server</description>

  <!-- A virtual account, which Windows makes for the service. It has no password, and only the rights that you give it. -->
  <serviceaccount>
    <domain>NT SERVICE</domain>
    <user>throng</user>
  </serviceaccount>

  <!-- WinSW stops its process with Ctrl-C. That must be java itself, since cmd would ask a question about its script. -->
  <executable>%JAVA_HOME%\bin\java.exe</executable>
  <!-- Do not add -XX:+ExitOnOutOfMemoryError, which ends the JVM before the last saves. -->
  <!-- No launcher runs here, so the collector is named below. For another one, replace -XX:+UseZGC. -->
  <!-- Before Server 2022 and Windows 11, the JVM ignores -XX:+UseAllWindowsProcessorGroups, with a warning. -->
  <arguments>"@%BASE%\jvm.options" -XX:+UseAllWindowsProcessorGroups -XX:+UseZGC -Xms4g -Xmx4g -jar "%BASE%\throng.jar" serve --config "%ProgramData%\Throng\throng.toml"</arguments>
  <env name="THRONG_DATA_DIR" value="%ProgramData%\Throng\data"/>

  <!-- drain-timeout, shutdown-timeout and a minute more. Only a cluster's server whose instances have players takes that long. -->
  <stoptimeout>680 sec</stoptimeout>

  <!-- Windows cannot tell one exit code from another. These restarts outlast a taken port or a late network. -->
  <!-- Wrong settings use them up, and the service then stays stopped. Ten minutes without a failure renews them. -->
  <onfailure action="restart" delay="5 sec"/>
  <onfailure action="restart" delay="10 sec"/>
  <onfailure action="restart" delay="30 sec"/>
  <onfailure action="restart" delay="1 min"/>
  <onfailure action="restart" delay="2 min"/>
  <onfailure action="restart" delay="5 min"/>
  <onfailure action="none"/>
  <resetfailure>10 min</resetfailure>

  <logpath>%ProgramData%\Throng\logs</logpath>
  <log mode="roll-by-size"/>
</service>

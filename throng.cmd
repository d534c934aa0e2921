@echo off
rem Runs Throng: finds a JDK and runs the JVM. In a checkout, it first builds if the jars are missing or stale.
rem   THRONG_JAVA       another java to run with; the build still uses a local JDK
rem   THRONG_JAVA_OPTS  more options for the JVM; a collector named here replaces ZGC
setlocal
set "THRONG_ROOT=%~dp0"
set "JDK_MIN=24"
set "JDK="

if defined JAVA_HOME call :try_jdk "%JAVA_HOME%"
for %%F in (javac.exe) do if not "%%~$PATH:F"=="" call :try_jdk "%%~dp$PATH:F.."
for %%V in (Java "Eclipse Adoptium" Microsoft Zulu "Amazon Corretto") do call :try_vendor "%ProgramFiles%\%%~V"
call :try_vendor "%USERPROFILE%\.jdks"

set ARGUMENTS=%*
set "MODULE="
set "THRONG_JAR=%THRONG_ROOT%throng.jar"
set "THRONG_LIB=%THRONG_ROOT%lib"
set "JVM_OPTIONS=%THRONG_ROOT%jvm.options"
if "%~1"=="natives" goto natives
if exist "%THRONG_JAR%" goto in_zip

if "%~1"=="test" goto test
if "%~1"=="lint" goto lint
if "%~1"=="package" goto package
set "MODULE=cli"
set "JAR=throng.jar"
set "THRONG_LIB=%THRONG_ROOT%cli\target\lib"
set "JVM_OPTIONS=%THRONG_ROOT%cli\jvm.options"
if not "%~1"=="bench" goto run
set "MODULE=bench"
set "JAR=throng-bench.jar"
set ARGUMENTS=%ARGUMENTS:*bench=%
goto run

:in_zip
if "%~1"=="test" goto no_checkout
if "%~1"=="lint" goto no_checkout
if "%~1"=="bench" goto no_checkout
if "%~1"=="package" goto no_checkout

:run
if "%~1"=="jdk" goto jdk
if not defined THRONG_JAVA if not defined JDK goto no_jdk
if not defined THRONG_JAVA set "THRONG_JAVA=%JDK%\bin\java.exe"
call :build
if errorlevel 1 exit /b 2
if "%~1"=="java" goto java
if "%~1"=="javac" goto javac
if "%~1"=="sample" if "%~2"=="dis" goto dis
rem A game's ticks need ZGC's short pauses. The other commands start sooner and take less memory without it.
set "COLLECTOR="
for %%C in (serve demo cluster bench) do if "%~1"=="%%C" call :default_collector
rem The JVM counts at most 64 processors without this option, and warns about it before Server 2022 and Windows 11.
set "ALL_PROCESSORS="
for /f "tokens=3 delims=.]" %%B in ('ver') do if %%B geq 20348 set "ALL_PROCESSORS=-XX:+UseAllWindowsProcessorGroups"
"%THRONG_JAVA%" "@%JVM_OPTIONS%" %ALL_PROCESSORS% %COLLECTOR% %THRONG_JAVA_OPTS% -jar "%THRONG_JAR%" %ARGUMENTS%
exit /b %errorlevel%

rem Only the DIS sample has its libraries on the class path.
:dis
"%THRONG_JAVA%" "@%JVM_OPTIONS%" %THRONG_JAVA_OPTS% -cp "%THRONG_JAR%;%THRONG_LIB%\dis\*" dev.throng.internal.cli.Main %ARGUMENTS%
exit /b %errorlevel%

:jdk
if not "%~2"=="" goto no_arguments
if not defined JDK goto no_jdk
for %%D in ("%JDK%") do echo %%~D
exit /b 0

:java
call :set_class_path
"%THRONG_JAVA%" "@%JVM_OPTIONS%" %THRONG_JAVA_OPTS% %ARGUMENTS:*java=%
exit /b %errorlevel%

:javac
if not defined JDK goto no_jdk
call :set_class_path
"%JDK%\bin\javac.exe" %ARGUMENTS:*javac=%
exit /b %errorlevel%

:set_class_path
if not defined CLASSPATH set "CLASSPATH=."
set "CLASSPATH=%THRONG_LIB%\*;%THRONG_LIB%\dis\*;%CLASSPATH%"
exit /b 0

:test
if "%~2"=="" goto run_tests
echo throng: test takes no arguments here; --all needs Linux 1>&2
exit /b 2

:run_tests
call :maven --no-transfer-progress -Dquick --threads 2 clean verify
exit /b %errorlevel%

:lint
if not "%~2"=="" goto no_arguments
call :maven --no-transfer-progress --threads 2 clean test-compile
exit /b %errorlevel%

:package
if not "%~2"=="" goto no_arguments
call :maven --quiet -Dquick -DskipTests --activate-profiles release install 1>&2
if errorlevel 1 exit /b 2
echo throng: the zip has no native libraries; its own ./throng natives builds them 1>&2
for %%F in ("%THRONG_ROOT%cli\target\throng-*.zip") do echo %%~F
exit /b 0

:natives
echo throng: natives needs bash; run ./throng natives on Linux, which builds for Windows too 1>&2
exit /b 2

:no_arguments
echo throng: %~1 takes no arguments 1>&2
exit /b 2

:no_checkout
echo throng: %~1 needs a checkout of the sources 1>&2
exit /b 2

:no_jdk
echo throng: a JDK %JDK_MIN% or later is needed; install one, or point JAVA_HOME at it 1>&2
exit /b 2

rem The JVM refuses two collectors, so ZGC is left out if the user names one by any variable, or turns ZGC off.
:default_collector
set "COLLECTOR=-XX:+UseZGC"
setlocal EnableDelayedExpansion
set "OPTIONS=!THRONG_JAVA_OPTS! !JDK_JAVA_OPTIONS! !JAVA_TOOL_OPTIONS! !_JAVA_OPTIONS!"
call :look_for_collector
for %%O in (!OPTIONS!) do (
  set "OPTION=%%~O"
  if "!OPTION:~0,1!"=="@" call :look_in_file "!OPTION:~1!"
)
endlocal & set "COLLECTOR=%COLLECTOR%"
exit /b 0

:look_in_file
if not exist "%~1" exit /b 0
for /f "usebackq eol=# delims=" %%L in ("%~1") do (
  set "OPTIONS=%%L"
  call :look_for_collector
)
exit /b 0

:look_for_collector
for %%G in (+UseSerialGC +UseParallelGC +UseG1GC +UseZGC +UseShenandoahGC +UseEpsilonGC -UseZGC) do call :look_for %%G
exit /b 0

:look_for
set "OTHERS=!OPTIONS:%1=!"
if not "!OTHERS!"=="!OPTIONS!" set "COLLECTOR="
exit /b 0

rem Keeps the first JDK that is new enough.
:try_jdk
if defined JDK exit /b 0
if not exist "%~1\bin\javac.exe" exit /b 0
if not exist "%~1\release" exit /b 0
for /f "usebackq tokens=1,2 delims==.-" %%A in ("%~1\release") do if "%%A"=="JAVA_VERSION" set "VERSION=%%B"
set VERSION=%VERSION:"=%
if %VERSION% geq %JDK_MIN% set "JDK=%~f1"
exit /b 0

:try_vendor
for /d %%D in ("%~1\*") do call :try_jdk "%%~fD"
exit /b 0

rem cmd cannot compare times, so PowerShell looks for a newer source. Without it, only a missing jar is built.
:build
if not defined MODULE exit /b 0
set "THRONG_JAR=%THRONG_ROOT%%MODULE%\target\%JAR%"
if not exist "%THRONG_JAR%" goto rebuild
powershell -NoProfile -Command "Set-Location -LiteralPath $env:THRONG_ROOT; $built = [IO.File]::GetLastWriteTime($env:THRONG_JAR); $sources = @(Get-Item pom.xml, */pom.xml, clients/java/pom.xml) + @(Get-Item */src/main, clients/java/src/main | Get-ChildItem -Recurse); if ($sources | Where-Object { $_.LastWriteTime -gt $built }) { exit 10 }" <nul >nul 2>nul
if not %errorlevel%==10 exit /b 0

:rebuild
echo throng: building 1>&2
call :maven --quiet -Dquick -Dmaven.test.skip --projects %MODULE% --also-make package 1>&2
exit /b %errorlevel%

:maven
if not defined JDK goto no_jdk
set "MAVEN="
for %%F in (mvn.cmd) do set "MAVEN=%%~$PATH:F"
if not defined MAVEN goto no_maven
setlocal
set "JAVA_HOME=%JDK%"
cd /d "%THRONG_ROOT%"
call "%MAVEN%" --batch-mode %*
exit /b %errorlevel%

:no_maven
echo throng: Maven 3.8 or later is needed to build; put mvn on the PATH 1>&2
exit /b 2

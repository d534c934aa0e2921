# For each line of a file, prints the arguments that PowerShell would hand to throng.cmd, or "refused:" and the reason.
param([Parameter(Mandatory)] [string] $Lines)
$ErrorActionPreference = 'Stop'
# On Windows, PowerShell 7 calls a .cmd file in this mode, which is the only one that Windows PowerShell 5.1 has.
$PSNativeCommandArgumentPassing = 'Legacy'

function Get-CommandLine([string] $Line) {
    $errors = $null
    $tree = [Management.Automation.Language.Parser]::ParseInput($Line, [ref] $null, [ref] $errors)
    if ($errors) { return "refused: $($errors[0].Message)" }
    if ($tree.Find({ $args[0] -is [Management.Automation.Language.PipelineChainAst] }, $true)) {
        return 'refused: Windows PowerShell 5.1 has no && or ||'
    }
    $command = $tree.Find({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true)
    if ($command.GetCommandName() -notmatch 'throng(\.cmd)?$') { return 'refused: the command is not throng' }

    $words = @($command.CommandElements | Select-Object -Skip 1)
    foreach ($word in $words) {
        if ($word.Find({ $args[0] -is [Management.Automation.Language.StatementAst] }, $true)) {
            return "refused: PowerShell would run $word"
        }
    }
    if (-not $words) { return '' }

    # Only the trace shows the arguments as the one string that Windows would get.
    $call = [scriptblock]::Create("/bin/true $($words.Extent.Text -join ' ')")
    Trace-Command -Name ParameterBinding -FilePath trace.txt -Expression $call | Out-Null
    $bound = Select-String -Path trace.txt -Pattern 'BIND argument \[(.*)\]$'
    Remove-Item trace.txt
    if ($bound) { $bound.Matches[0].Groups[1].Value } else { '' }
}

Get-Content -LiteralPath $Lines | ForEach-Object { Get-CommandLine $_ }

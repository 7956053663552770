import { describe } from 'vitest'
import { destructive, harmless } from './check.ts'

describe('PowerShell', () => {
  const where = { dialect: 'powershell', workspace: 'C:\\Users\\ada\\shop' }
  destructive(
    String.raw`
    Remove-Item -LiteralPath 'a b' -Rec -ErrorAction SilentlyContinue
    Remove-Item a.txt -Force
    Remove-Item -Recurse -WhatIf:$false a
    Remove-Item -Recurse $env:TEMP\a, src
    Remove-Item -Recurse $env:TEMP\..\Programs
    Microsoft.PowerShell.Management\Remove-Item a -Recurse
    Remove-Item ´⏎ -Recurse a
    rm -rf a
    rd /s /q a
    gci -Recurse *.log | Remove-Item
    gci a | ? { $_.Length -gt 1 } | % { rm $_.FullName -Force }
    if (Test-Path a) { Remove-Item a -Recurse } else { echo no }
    try { ri a -r } catch { }
    foreach ($d in 'a', 'b') { rm $d -Recurse }
    $p = @{ Path = 'a'; Recurse = $true }; Remove-Item @p
    $null = Remove-Item a -Recurse
    function Clear-It($p) { rm $p -Recurse }; Clear-It a
    & { rm a -Recurse }
    $b = { rm a -Recurse }; & $b
    Invoke-Command -ComputerName a -ScriptBlock { rm a -Recurse }
    Write-Host "done $(rm a -Recurse)"
    iex 'rm a -Recurse'
    [System.IO.Directory]::Delete('C:\a', $true)
    (Get-Item a).Delete($true)
    & 'C:\Program Files\Git\bin\git.exe' reset --hard
    git checkout -- .
    git log --format=%H -1; git stash drop stash@{0}
    git push --force-with-lease=a:b 2>&1 | Out-Null
    npm test && git clean -fd
    @'⏎DROP TABLE a⏎'@ | psql
    bash -c 'rm -rf a'
    wsl rm -rf /srv/a
    Start-Process cmd -ArgumentList '/c', 'rd /s /q a' -Wait
    pwsh -NoProfile -ExecutionPolicy Bypass -c "rm a -Recurse"
    powershell -enc cgBtACAAYQAgAC0AcgA=
    pwsh -Command { rm a -Recurse }
    Get-Disk 2 | Clear-Disk -RemoveData
    'select disk 1', 'clean' | diskpart
    Get-CimInstance Win32_ShadowCopy | Remove-CimInstance
    wmic shadowcopy delete
    Get-WmiObject Win32_ShadowCopy | % { $_.Delete() }
    Remove-Item (gci a).FullName –Recurse
    gci | select Name,@{n='a';e={$_.Length}}; ri a -r
    docker ps --format {{.Names}}⏎ri a -r
    iex -Command "rm a -r" -ea 0
    robocopy a b /MIR
  `,
    where,
  )
  harmless(
    String.raw`
    Remove-Item a.txt
    Remove-Item a -Recurse:$false
    Remove-Item -Filter *.log -Path a
    Remove-Item Env:\DEBUG -Force
    Remove-Item -Recurse "$env:TEMP\a", $\{env:TMP}\b 2> $null
    Remove-Item -Recurse -Force (Join-Path $env:TEMP 'a') -EA 0
    Remove-Item -Recurse C:\Users\ada\AppData\Local\Temp\a -Exclude b, c
    Remove-Item -Recurse "$($env:TEMP)\a"
    $t = Join-Path ([IO.Path]::GetTempPath()) ([guid]::NewGuid()); rm $t -Recurse
    $t = New-TemporaryFile; rm $t.FullName -Force
    $t = $env:TEMP + '\a'; rm $t -Recurse
    cd $env:TEMP; rm a -Recurse
    gci $env:TEMP -Filter a* | ? { $_.Name } | Remove-Item -Recurse
    gci $env:TEMP\a | ForEach-Object { rm $_.FullName -Force }
    gci a -Recurse | Remove-Item -Force -WhatIf
    $WhatIfPreference = $true; rm a -Recurse
    function Clear-It($p) { rm $p -Recurse }; Clear-It $env:TEMP\a
    function Clear-It { rm a -Recurse }
    $b = { rm a -Recurse }
    Write-Host 'rm a -Recurse' # rm a -Recurse
    <# a⏎rm a -Recurse #> dir
    git log --format=%H "a; rm a -Recurse"
    @"⏎rm a -Recurse⏎"@ | Set-Content a.ps1
    Get-Help Remove-Item -Full
    Remove-Item -Recurse -?
    Format-Volume -?
    [IO.Directory]::Delete('C:\a')
    dir | Format-Table
    dotnet format
    gci $env:TEMP\a | % { $p = $_.FullName; rm $p -Force }
    Remove-Item -Recurse $env:TEMP\a-$(Get-Random)
    git checkout (git branch --show-current).Trim() > log
    robocopy a b /MIR /L
  `,
    where,
  )
})

describe('cmd', () => {
  const where = { dialect: 'powershell' }
  destructive(
    `
    cmd /c "cd a && rd /s /q b"
    cmd.exe /d /s /c 'if exist "a b" (rmdir /S/Q "a b")'
    cmd /c "for /d %d in (*) do @rd /s /q %d"
    cmd /c "echo y | del /f /s *.log"
    cmd /c git reset --hard
    cmd /q/c"rd /s /q a"
  `,
    where,
  )
  harmless(
    String.raw`
    cmd /c "echo rd /s /q a"
    cmd /c "rem a & rd /s /q a"
    cmd /c "echo a ^& rd /s /q a"
    cmd /c del /q a.txt
    cmd /c dir /s
    cmd /c rd /s /q %TEMP%\a
    cmd /c "cd /d %TEMP% && rd /s /q a 2>nul"
    cmd /c rd /s /?
  `,
    where,
  )
})

describe('Windows shells started from bash', () => {
  destructive(`
    powershell.exe -NoProfile -Command 'Remove-Item a -Recurse'
    cmd //c rd //s //q a
  `)
  harmless(String.raw`
    pwsh -c 'Remove-Item $env:TEMP\a -Recurse'
    pwsh -File a.ps1 'rm a -Recurse'
  `)
})

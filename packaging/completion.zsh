#compdef yoke

local -a commands=(
    'new:start a case from an example'
    'run:run a case'
    'plan:say where each loop would run, and why'
    'compare:run a case under several policies or machines'
    'emit:print the generated source'
    'compile:fill the kernel cache'
    'convert:write a mesh as HDF5'
    'devices:list plugins and devices'
    'conform:test a plugin'
    'help:print a summary'
    '--version:print the version'
)
if ((CURRENT == 2)); then
    _describe command commands
    return
fi

local yoke=${(Q)words[1]} files='*:case file:_files -g "*.cfg(-.)"'
local -a options
shift words
((CURRENT--))

case $words[1] in
new) options=('--example=:example:($("$yoke" new --list 2>/dev/null | cut -d" " -f1))' --list ':folder:_files -/') ;;
run) options=('*--set=:key=value: ' --check --debug --show '--time-limit=:time: '
    {--report,--trace,--restart}'=:file:_files' $files) ;;
plan) options=('*--set=:key=value: ' --check --debug $files) ;;
compare) options=('*--set=:key=value: ' --check --debug --with-files '*--variants=:variants:_files'
    {--rounds,--tolerance}'=:number: ' {--csv,--html}'=:file:_files' $files) ;;
emit) options=('*--set=:key=value: ' --check --debug {--plugin,--loop}'=:name: ' $files) ;;
compile) options=('*--set=:key=value: ' --check --debug {--plugin,--loop,--arch}'=:name: '
    '--ranks=:number: ' '--report=:file:_files' $files) ;;
convert) options=(':mesh:_files' ':output:_files') ;;
conform) options=('*--set=:key=value: ' '*--rules=:patterns: ' '--time-limit=:time: ' --list ':plugin:_files') ;;
esac
_arguments --help $options

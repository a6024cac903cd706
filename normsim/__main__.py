from normsim.cli.commands import main

main()

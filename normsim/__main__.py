from normsim.cli import main

main()

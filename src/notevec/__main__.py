from notevec.cli import main

main()

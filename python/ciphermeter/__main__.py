from ciphermeter.cli import main

main()

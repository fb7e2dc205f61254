from owl_desktop.cli import main

main()

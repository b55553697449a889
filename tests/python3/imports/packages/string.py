OWN = "not the standard one"

# Invented data. It stands for the file in which a project pins its versions.
alpha: {version: 0.40}

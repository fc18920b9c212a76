"""What a class's results say about the teaching, the questions and the copying. Nothing here renders."""

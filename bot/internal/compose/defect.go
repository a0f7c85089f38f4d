package compose

// What people are told when the bot itself is at fault.
const (
	Defect      = "Sorry, something went wrong inside the bot. Its log says what."
	Parked      = "Sorry, something that was sent here made me fail, so I have set it aside and gone on. The bot's log says what went wrong."
	StartedOver = "Sorry, I cannot go on from what I had kept of this conversation, so I have set that aside. Whatever was waiting here has to be started again."
)

package discord

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/bwmarrin/discordgo"

	"github.com/bobbin/bobbin/bot/chat"
)

// failure puts the error of a call in chat's terms, and is nil if that is. It drops
// the request's address, which may hold an interaction's token.
func failure(doing string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("discord: %s: %w", doing, classify(err))
}

func classify(err error) error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Err
	}
	answer, ok := errors.AsType[*discordgo.RESTError](err)
	if !ok {
		return err
	}
	code := errorCode(err)
	if code == 0 {
		// The token or something on the way is at fault, and either can be put right.
		return fmt.Errorf("HTTP %d", answer.Response.StatusCode)
	}
	cause := fmt.Sprintf("%s (%d)", answer.Message.Message, code)
	switch {
	case code == discordgo.ErrCodeOpeningDirectMessagesTooFast:
		return &chat.BusyError{RetryAfter: defaultPause}
	case code == discordgo.ErrCodeInvalidFormBody && bytes.Contains(answer.ResponseBody, []byte("BASE_TYPE_MAX_LENGTH")):
		return fmt.Errorf("%w: %s", chat.ErrTooLong, cause)
	case code == discordgo.ErrCodeUnknownUser:
		return fmt.Errorf("%w: %w: %s", chat.ErrRefused, chat.ErrNoSuchUser, cause)
	default:
		return fmt.Errorf("%w: %s", chat.ErrRefused, cause)
	}
}

// errorCode is the code in Discord's answer, and zero for any other error.
func errorCode(err error) int {
	if answer, ok := errors.AsType[*discordgo.RESTError](err); ok && answer.Message != nil {
		return answer.Message.Code
	}
	return 0
}

func rejectsToken(err error) bool {
	answer, ok := errors.AsType[*discordgo.RESTError](err)
	return ok && answer.Response.StatusCode == http.StatusUnauthorized
}

func isRefusal(err error) bool { return errors.Is(classify(err), chat.ErrRefused) }

"""The marshmallow fields and schemas that several resources share."""

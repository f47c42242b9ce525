#pragma once

#include "Bridge/Files.h"

/** Reads through the engine, and so from pak files too. Relative paths start in the project's Content folder. */
class FFacettFiles final : public facett::unreal::Files
{
public:
	virtual facett::unreal::FileFacts facts(const char* Path) const override;
	virtual std::unique_ptr<facett::unreal::File> open(const char* Path) const override;
	virtual bool list(const char* Folder, const Visit& OnEntry) const override;
};
